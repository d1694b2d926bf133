import { type DestinationStream, type Logger, pino } from 'pino';
import { EngineError, messageOf } from '../contract/errors.ts';

export type Log = Logger;

/** Errors from HTTP clients carry whole requests, so only these fields are ever written. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const cause = error.cause === undefined ? undefined : describeError(error.cause);
  if (!(error instanceof EngineError)) return { message: error.stack, cause };
  // A failure that has a name needs no stack. An internal one needs its cause's.
  const unexpected = error.code === 'internal_error' || error.cause === undefined;
  return {
    code: error.code,
    message: error.message,
    cause: unexpected ? cause : messageOf(error.cause),
  };
}

const LONGEST_QUOTE = 2000;

/** Makes another server's words fit for the log: short, and without the secrets that we sent it. */
export function redact(text: string, secrets: string[]): string {
  // `Bearer x` may be quoted back as `x`. Short words are no secrets, and would garble the text.
  const words = secrets.flatMap((secret) => secret.split(/\s+/)).filter((word) => word.length > 6);
  return words
    .reduce((safe, word) => safe.replaceAll(word, '[redacted]'), text)
    .slice(0, LONGEST_QUOTE);
}

export function createLog(level: string, destination: DestinationStream = process.stderr): Log {
  return pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
    },
    destination,
  );
}
