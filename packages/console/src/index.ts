export { startConsole, type ConsoleOptions, type ConsoleServer } from "./server.ts";
