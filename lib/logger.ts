type Write = (fields: Record<string, unknown>, message: string) => void;

/** The part of pino that the engine uses. Errors go in as `error: toStoredError(error)`, never as they are. */
export interface Logger {
  debug: Write;
  info: Write;
  warn: Write;
  error: Write;
}

const ignore: Write = () => {};

export const silentLogger: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
