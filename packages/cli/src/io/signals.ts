import { constants } from "node:os";

/**
 * Aborts at the first SIGINT or SIGTERM, so that the command can finish cleanly. A second one ends the process.
 */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  let firstMs = Infinity;
  for (const name of ["SIGINT", "SIGTERM"] as const) {
    process.on(name, () => {
      // Under npm one Ctrl-C arrives twice: from the terminal, and passed on by npm.
      if (performance.now() - firstMs > 500) process.exit(128 + constants.signals[name]);
      firstMs = Math.min(firstMs, performance.now());
      controller.abort(new Error(`Stopped by ${name}`));
    });
  }
  return controller.signal;
}
