export { NamesrvConfig } from "./config/config.ts";
export { KVConfigManager, type KVConfigOptions } from "./kv/kv-config-manager.ts";
export { startNameServer, type NameServer, type NameServerOptions } from "./name-server.ts";
export {
  RouteInfoManager,
  type BrokerIdentity,
  type Registration,
  type RouteLimits,
} from "./routes/route-info-manager.ts";
