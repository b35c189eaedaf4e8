/** A delay that `setTimeout` can take. Given one past 31 bits, it would fire at once. */
export function timerDelay(delayMs: number): number {
  return Math.min(Math.ceil(delayMs), 2 ** 31 - 1);
}
