export { Admin } from "./admin.ts";
export type { BrokerAddress, BrokerChoice, Brokers, BrokerStatus } from "./brokers.ts";
export type { DeadLetters, ReplayOptions } from "./dead-letters.ts";
export type { Groups, GroupSettings, QueueLag } from "./groups.ts";
export type { KVConfig } from "./kv.ts";
export { conflictsAmong, type ClientInfo, type GroupMember } from "./members.ts";
export type { Consumption, ListOptions, Messages, TimeRange } from "./messages.ts";
export type { OffsetChange } from "./resets.ts";
export type { QueueExtent, TopicPlacement, Topics, TopicSettings } from "./topics.ts";
