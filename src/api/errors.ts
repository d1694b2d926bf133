import type { ErrorHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { EngineError } from '../contract/errors.ts';
import type { Log } from '../telemetry/log.ts';
import type { ApiEnv } from './context.ts';

export const RETRY_AFTER = { 'Retry-After': '5' };

/** `hasCode` says which errors carry their stable code in the body, beside `detail`. */
export function errorHandler(
  log: Log,
  hasCode: (error: EngineError) => boolean = () => true,
): ErrorHandler<ApiEnv> {
  return (thrown, c) => {
    if (thrown instanceof HTTPException) return thrown.getResponse();
    const error = EngineError.from(thrown);
    if (error.status >= 500) log.error({ err: error, route: c.req.path }, 'A request failed');
    const body = {
      detail: error.message,
      code: hasCode(error) ? error.code : undefined,
      ...error.body,
    };
    return c.json(body, error.status as ContentfulStatusCode, error.retryable ? RETRY_AFTER : {});
  };
}

/** A refusal whose exact body clients depend on. */
export function refusal(status: ContentfulStatusCode, body: object): HTTPException {
  const headers = status === 401 ? { 'WWW-Authenticate': 'Bearer' } : undefined;
  return new HTTPException(status, { res: Response.json(body, { status, headers }) });
}
