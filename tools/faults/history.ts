export type Outcome = "acknowledged" | "refused" | "unknown";
export type Decision = "commit" | "rollback";

export interface Intent {
  readonly id: string;
  readonly body: string;
  /** Sends with one key must be stored in the order that they are recorded. */
  readonly key?: string;
  /** It must not be stored in its queue before this time. */
  readonly dueMs?: number;
  readonly transactional?: boolean;
}

export interface Delivery {
  readonly id: string;
  readonly body: string;
  readonly queue: string;
  readonly offset: number;
  readonly storedMs: number;
}

/** Something that was asked for. It stays unknown unless an answer comes. */
export interface Attempt {
  outcome: Outcome;
}

interface Send extends Intent, Attempt {
  /** A recall counts as a rollback. */
  readonly decisions: (Attempt & { readonly decision: Decision })[];
  /** Each place where it is stored, first seen first. */
  readonly copies: Delivery[];
  deliveries: number;
}

export interface Verdict {
  /** Each starts with its kind: lost, invented, corrupted, reordered, went back, early, rolled back, idle. */
  readonly faults: string[];
  readonly acknowledged: number;
  readonly unknown: number;
  /** Further copies in the log, and further deliveries of one copy. */
  readonly storedAgain: number;
  readonly deliveredAgain: number;
}

/** What clients asked and saw in one run, and whether a correct system could have behaved so. */
export class History {
  readonly #sends = new Map<string, Send>();
  readonly #places = new Map<string, string>();
  readonly #commits = new Map<string, number>();
  readonly #faults: string[] = [];

  send(intent: Intent): Attempt {
    const send: Send = { ...intent, outcome: "unknown", decisions: [], copies: [], deliveries: 0 };
    this.#sends.set(intent.id, send);
    return send;
  }

  decide(id: string, decision: Decision): Attempt {
    const attempt = { decision, outcome: "unknown" as Outcome };
    this.#sends.get(id).decisions.push(attempt);
    return attempt;
  }

  /** A handler has finished with this message. */
  deliver(delivery: Delivery): void {
    const { id, body, queue, offset, storedMs } = delivery;
    const place = `${queue} at ${offset}`;
    const send = this.#sends.get(id);
    if ((this.#places.get(place) ?? id) !== id)
      this.#faults.push(`corrupted: ${place} was ${this.#places.get(place)}, and is now ${id}`);
    this.#places.set(place, id);
    if (!send || send.outcome === "refused") return void this.#faults.push(`invented: ${id} in ${place}`);
    if (body !== send.body) this.#faults.push(`corrupted: the body of ${id}`);
    if (storedMs < (send.dueMs ?? 0)) this.#faults.push(`early: ${id}, by ${send.dueMs - storedMs} ms`);
    if (!send.copies.some((copy) => copy.queue === queue && copy.offset === offset)) send.copies.push(delivery);
    send.deliveries++;
  }

  /** The broker has acknowledged this commit. */
  committed(queue: string, offset: number): void {
    this.#commits.set(queue, offset);
  }

  /** The broker has given this as the group's offset. */
  sawOffset(queue: string, offset: number): void {
    if (offset < (this.#commits.get(queue) ?? 0))
      this.#faults.push(`went back: ${queue}, from ${this.#commits.get(queue)} to ${offset}`);
  }

  /** The sends that must still be delivered. */
  get owed(): string[] {
    return [...this.#sends.values()]
      .filter((send) => send.copies.length === 0 && fateOf(send) === "delivered")
      .map(({ id }) => id);
  }

  /** Call it once everything that will be delivered has been. A run with too little traffic proves nothing, and fails. */
  check({ leastAcknowledged }: { leastAcknowledged: number }): Verdict {
    const sends = [...this.#sends.values()];
    const faults = [...this.#faults, ...this.owed.map((id) => `lost: ${id}`)];
    const lastOfKey = new Map<string, Delivery>();
    for (const send of sends) {
      const [first] = send.copies.toSorted((a, b) => a.offset - b.offset);
      if (first && fateOf(send) === "withheld")
        faults.push(`${send.outcome === "refused" ? "invented" : "rolled back"}: ${send.id} was delivered`);
      if (!first || send.key === undefined || send.outcome !== "acknowledged") continue;
      const before = lastOfKey.get(send.key);
      if (before && (before.queue !== first.queue || before.offset > first.offset))
        faults.push(`reordered: ${before.id} and ${send.id}`);
      lastOfKey.set(send.key, first);
    }
    const count = (outcome: Outcome) => sends.filter((send) => send.outcome === outcome).length;
    const acknowledged = count("acknowledged");
    if (acknowledged < leastAcknowledged) faults.push(`idle: only ${acknowledged} sends were acknowledged`);
    return {
      faults,
      acknowledged,
      unknown: count("unknown"),
      storedAgain: sends.reduce((sum, { copies }) => sum + Math.max(copies.length - 1, 0), 0),
      deliveredAgain: sends.reduce((sum, { copies, deliveries }) => sum + deliveries - copies.length, 0),
    };
  }
}

/** The first decision that took effect is final, and each before the first acknowledged one may have. */
function fateOf({ outcome, transactional, decisions }: Send): "delivered" | "withheld" | "either" {
  if (outcome === "refused") return "withheld";
  const made = decisions.filter((each) => each.outcome !== "refused");
  const certain = made.findIndex((each) => each.outcome === "acknowledged");
  const possible = new Set(made.slice(0, certain < 0 ? undefined : certain + 1).map(({ decision }) => decision));
  if (certain < 0) possible.add(transactional ? "rollback" : "commit");
  if (!possible.has("commit")) return "withheld";
  return possible.size === 1 && outcome === "acknowledged" ? "delivered" : "either";
}
