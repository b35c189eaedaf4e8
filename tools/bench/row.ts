/** What one timed stretch of work reports. The Java and Node workers both return this. */
export interface Timing {
  seconds: number;
  /** Absent where a message has no latency of its own, as in a backlog. */
  p50Ms?: number;
  p99Ms?: number;
  /** Sends that the server refused as busy, and that were sent again. */
  refusals?: number;
}

export interface Round {
  /** Calls or messages to make. */
  readonly count: number;
  /** Measures `work`. A round calls it once, and does its preparing and checking outside. */
  timed(work: () => Promise<Timing>): Promise<void>;
}

/** One side of a row, running. */
export interface Contender {
  /** Every process that does its work, clients and servers. */
  readonly pids: readonly number[];
  /** Rejects unless all the work was done correctly. */
  run(round: Round): Promise<void>;
}

/** Takes care of closing something once the row is over, and passes it through. */
export type Own = <T extends { close(): Promise<void> }>(starting: Promise<T>) => Promise<T>;

export interface Side {
  readonly label: string;
  start(own: Own): Promise<Contender>;
}

/** One comparison. The first side is ours, and each other side is reported as a ratio to it. */
export interface Row {
  readonly name: string;
  readonly title: string;
  /** The size of one round. */
  readonly count: number;
  readonly sides: readonly Side[];
}
