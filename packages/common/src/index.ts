export { compileSql, MAX_SQL_DEPTH, MAX_SQL_LENGTH, type PropertyLookup, type SqlFilter } from "./filter/sql.ts";
export { systemClock, type Clock, type QueueHold } from "./clock.ts";
export { silentLogger, type Logger } from "./logger.ts";
export * from "./message/index.ts";
export * from "./protocol/index.ts";
export { setting, type Setting } from "./settings/setting.ts";
export { ConfigError, Settings, type ConfigOf, type Given, type Pairs } from "./settings/settings.ts";
export { metric, type Metric, type Monitored, type Sample } from "./metrics.ts";
