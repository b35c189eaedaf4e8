import { isRetryTopic, requests, type ConsumerData, type Logger, type SubscriptionData } from "@rocketmq-ts/common";
import type { Connection, RemotingServer } from "@rocketmq-ts/remoting";
import { Roster, type Client, type Member } from "./roster.ts";

export interface ConsumersOptions {
  readonly server: RemotingServer;
  readonly logger: Logger;
  readonly notifies: (group: string) => boolean;
  /** The group's last member has left. */
  readonly onEmpty: (group: string) => void;
}

/** What a member takes, as text that is equal for members that agree. */
function interestsOf({ subscriptionDataSet }: ConsumerData): string {
  const interests = subscriptionDataSet
    .filter(({ topic }) => !isRetryTopic(topic))
    .map(
      ({ topic, expressionType, subString, tagsSet }) =>
        `${topic}: ${expressionType === "TAG" ? tagsSet.toSorted().join(" || ") || "*" : subString}`,
    );
  return interests.sort().join("; ");
}

/** The consumers that are online. Each keeps its own subscriptions, so one member's filter never applies to another. */
export class Consumers {
  readonly roster = new Roster<ConsumerData>((group) => this.#changed(group));
  readonly #options: ConsumersOptions;
  readonly #toNotify = new Set<string>();

  constructor(options: ConsumersOptions) {
    this.#options = options;
  }

  heartbeat(client: Client, data: ConsumerData): void {
    const group = data.groupName;
    const before = this.roster.join(group, client, data, performance.now());
    const interests = interestsOf(data);
    if (before?.clientId === client.clientId && interestsOf(before.data) === interests) return;
    const other = this.roster.members(group).find((member) => interestsOf(member.data) !== interests);
    if (other && data.consumeType !== "CONSUME_ACTIVELY") {
      const members = [client.clientId, other.clientId];
      const fields = { group, members, subscriptions: [interests, interestsOf(other.data)] };
      this.#options.logger.warn(fields, "Members of a group subscribe differently, so some messages are skipped");
    }
    this.#changed(group);
  }

  /** A client that has dialled again before its old connection was seen to close counts once. */
  clientIds(group: string): string[] {
    return [...new Set(this.roster.members(group).map(({ clientId }) => clientId))];
  }

  /** The subscription of this connection's own member, or else the newest in the group. */
  subscription(group: string, topic: string, connection: Connection): SubscriptionData | undefined {
    const own = this.roster.get(group, connection)?.data.subscriptionDataSet.find((each) => each.topic === topic);
    return own ?? this.subscriptions(group).get(topic);
  }

  /** The newest subscription to each topic that any member takes. */
  subscriptions(
    group: string,
    members: readonly Member<ConsumerData>[] = this.roster.members(group),
  ): Map<string, SubscriptionData> {
    const newest = new Map<string, SubscriptionData>();
    for (const subscription of members.flatMap(({ data }) => data.subscriptionDataSet)) {
      const known = newest.get(subscription.topic);
      if (!known || subscription.subVersion > known.subVersion) newest.set(subscription.topic, subscription);
    }
    return newest;
  }

  /** Has the groups that take this topic look at its route again. */
  onTopicChanged(topic: string): void {
    for (const group of this.roster.groups) if (this.subscriptions(group).has(topic)) this.#changed(group);
  }

  /** Changes in one turn of the event loop share a notice. */
  #changed(group: string): void {
    const { server, notifies, onEmpty } = this.#options;
    if (this.roster.members(group).length === 0) return onEmpty(group);
    if (this.#toNotify.has(group) || !notifies(group)) return;
    this.#toNotify.add(group);
    setImmediate(() => {
      this.#toNotify.delete(group);
      for (const { connection } of this.roster.members(group)) {
        const notice = requests.notifyConsumerIdsChanged.createRequest({ header: { consumerGroup: group } });
        // A member that misses it rebalances by itself within 20 s.
        server.invokeOneway(connection, notice).catch(() => undefined);
      }
    });
  }
}
