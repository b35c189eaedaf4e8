import { Counter } from "./counter.ts";

/** Past this many keys of one kind, new ones are counted only in the broker's totals. */
const MAX_KEYS = 100_000;

/** Messages and bytes. */
export class Flow {
  readonly count = new Counter();
  readonly bytes = new Counter();
  /** For a group's reading: how far each queue has been pulled. */
  readonly pulledTo = new Map<number, number>();

  add(count: number, sizeBytes: number, nowMs: number): void {
    this.count.add(count, nowMs);
    this.bytes.add(sizeBytes, nowMs);
  }
}

/** What has passed through the broker since it started, by real time. */
export class Statistics {
  readonly startTime = Date.now();
  readonly put = new Flow();
  readonly got = new Flow();
  /** By topic. */
  readonly putBy = new Map<string, Flow>();
  /** By `topic@group`, as are hand-backs. */
  readonly gotBy = new Map<string, Flow>();
  readonly handedBackBy = new Map<string, Flow>();

  countPut(topic: string, count: number, sizeBytes: number): void {
    const nowMs = Date.now();
    this.put.add(count, sizeBytes, nowMs);
    flowOf(this.putBy, topic)?.add(count, sizeBytes, nowMs);
  }

  countGot(group: string, topic: string, queueId: number, count: number, sizeBytes: number, nextOffset: number): void {
    const nowMs = Date.now();
    const flow = flowOf(this.gotBy, `${topic}@${group}`);
    this.got.add(count, sizeBytes, nowMs);
    flow?.add(count, sizeBytes, nowMs);
    flow?.pulledTo.set(queueId, nextOffset);
  }

  countHandBack(group: string, topic: string, sizeBytes: number): void {
    flowOf(this.handedBackBy, `${topic}@${group}`)?.add(1, sizeBytes, Date.now());
  }

  /** The counter that `mqadmin` knows by this name and key. */
  find(name: string, key: string): Counter | undefined {
    const [, kind, unit] = /^(\w+)_(NUMS|SIZE)$/.exec(name) ?? [];
    const flows = new Map([
      ["BROKER_PUT", this.put],
      ["BROKER_GET", this.got],
      ["TOPIC_PUT", this.putBy.get(key)],
      ["GROUP_GET", this.gotBy.get(key)],
      ["SNDBCK_PUT", this.handedBackBy.get(key)],
    ]);
    return flows.get(kind ?? "")?.[unit === "NUMS" ? "count" : "bytes"];
  }

  forget({ topic, group }: { topic?: string; group?: string }): void {
    for (const flows of [this.putBy, this.gotBy, this.handedBackBy]) {
      for (const key of flows.keys()) {
        const [keyTopic, keyGroup = ""] = key.split("@");
        if (keyTopic === topic || keyGroup === group) flows.delete(key);
      }
    }
  }
}

function flowOf(flows: Map<string, Flow>, key: string): Flow | undefined {
  let flow = flows.get(key);
  if (!flow && flows.size < MAX_KEYS) flows.set(key, (flow = new Flow()));
  return flow;
}
