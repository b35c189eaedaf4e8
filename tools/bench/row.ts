/** What one timed stretch of work reports. The Java and Node workers both return this. */
export interface Timing {
  seconds: number;
  /** Absent where a message has no latency of its own, as in a backlog. */
  p50Ms?: number;
  p99Ms?: number;
  /** Sends that the server refused as busy, and that were sent again. */
  refusals?: number;
  /** For processes that live only within the work, which must be measured there. */
  cpuSeconds?: number;
  peakBytes?: number;
}

export interface Round {
  /** Calls or messages to make. */
  readonly count: number;
  /** Measures `work`, for the row's next table. A round does its preparing and checking outside. */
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
  /** The share of a round that it does, so that a slow side does not take all the time. */
  readonly share?: number;
  start(own: Own): Promise<Contender>;
}

/** One comparison. The first side is ours, and each other side is reported as a ratio to it. */
export interface Row {
  readonly name: string;
  /** One for each piece of work that a round times: its title, and the figure that it compares. */
  readonly tables: readonly { readonly title: string; readonly by: "rate" | "p99" | "time" | "cpu" }[];
  /** The size of one round. */
  readonly count: number;
  /** For work that starts cold every time. */
  readonly cold?: boolean;
  readonly sides: readonly Side[];
}

/** Runs `work`, and then closes all that it owned, the latest first. */
export async function owning<T>(work: (own: Own) => Promise<T>): Promise<T> {
  const owned: { close(): Promise<void> }[] = [];
  try {
    return await work(async (starting) => {
      const resource = await starting;
      owned.unshift(resource);
      return resource;
    });
  } finally {
    for (const resource of owned) await resource.close();
  }
}
