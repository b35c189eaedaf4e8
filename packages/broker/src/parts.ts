import { parseDelayLevels, type Clock, type Logger } from "@rocketmq-ts/common";
import type { RemotingServer } from "@rocketmq-ts/remoting";
import type { Store } from "@rocketmq-ts/store";
import { Groups } from "./catalog/groups.ts";
import { Topics } from "./catalog/topics.ts";
import { Consumers } from "./clients/consumers.ts";
import { QueueLocks } from "./clients/queue-locks.ts";
import { Resets } from "./clients/resets.ts";
import { Roster } from "./clients/roster.ts";
import type { BrokerConfig } from "./config.ts";
import { LiveConfig } from "./live-config.ts";
import { Filters } from "./messages/filters.ts";
import { HeldPulls } from "./messages/held-pulls.ts";
import { SendGate } from "./messages/send-gate.ts";
import { Timers } from "./parked/timers.ts";
import { Transactions } from "./parked/transactions.ts";
import type { Service } from "./service.ts";
import { Statistics } from "./stats/statistics.ts";

export interface Surroundings {
  readonly server: RemotingServer;
  readonly service: Service;
  readonly store: Store;
  readonly clock: Clock;
  readonly logger: Logger;
  /** The broker's address as records hold it. */
  readonly storeHost: Buffer;
}

/** Builds a broker's state around its store. */
export function assemble(surroundings: Surroundings, initial: BrokerConfig) {
  const { server, store, logger } = surroundings;
  const config = new LiveConfig(initial, store);
  const groups = new Groups(store, config);
  const resets = new Resets();
  const heldPulls = new HeldPulls();
  const notifies = (group: string) =>
    initial.notifyConsumerIdsChangedEnable && groups.get(group)?.notifyConsumerIdsChangedEnable !== false;
  const base = {
    ...surroundings,
    config,
    groups,
    resets,
    heldPulls,
    topics: new Topics(store, config),
    producers: new Roster<undefined>(),
    consumers: new Consumers({ server, logger, notifies, onEmpty: (group) => resets.clear(group) }),
    locks: new QueueLocks(),
    filters: new Filters(() => config.current.enablePropertyFilter),
    gate: new SendGate(store),
    statistics: new Statistics(),
    delayLevelsMs: parseDelayLevels(initial.messageDelayLevel),
  };
  store.on("growth", ({ topic, queueId }) => heldPulls.wake(topic, queueId));
  return { ...base, timers: new Timers(base), transactions: new Transactions(base) };
}

/** What processors work on. Each takes the few that it uses. */
export type Parts = Readonly<ReturnType<typeof assemble>>;
