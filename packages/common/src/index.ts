export { systemClock, type Clock } from "./clock.ts";
export { silentLogger, type Logger } from "./logger.ts";
export * from "./message/index.ts";
export * from "./protocol/index.ts";
