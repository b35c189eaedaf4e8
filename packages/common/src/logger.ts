type Log = (fields: Record<string, unknown>, message: string) => void;

/** What the libraries log to. A pino logger fits as it is. An error goes in the field `err`. */
export interface Logger {
  debug: Log;
  info: Log;
  warn: Log;
  error: Log;
}

const ignore: Log = () => undefined;

export const silentLogger: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
