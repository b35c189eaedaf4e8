export type { Backlog } from "./backlog.ts";
export { startBroker, type Broker, type BrokerOptions } from "./broker.ts";
export { BrokerConfig } from "./config.ts";
export { describeRetention } from "./retention.ts";
