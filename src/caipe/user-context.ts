import { z } from 'zod';
import { vouchedUser } from '../auth/authenticator.ts';
import type { Caller } from '../contract/caller.ts';
import { parseJsonObject } from '../contract/json.ts';

const userContextSchema = z.object({
  email: z.string().min(1),
  sub: z.string().nullish(),
  is_admin: z.boolean().nullish(),
});

/** The rest is stored with each run, and can reach the model. */
const SECRET = /token|jwt|bearer|secret|passw|credential|authorization|cookie|key$|^raw_claims$/i;

/** Reads `X-User-Context`, which is base64 JSON. Believe it only from a holder of the server's token. */
export function readUserContext(header: string): Caller | undefined {
  const json = parseJsonObject(Buffer.from(header, 'base64').toString());
  const { data: user } = userContextSchema.safeParse(json);
  if (!user) return undefined;
  const known = JSON.stringify(json, (key, value: unknown) =>
    SECRET.test(key) ? undefined : value,
  );
  return vouchedUser(user.sub || user.email, user.is_admin ?? false, parseJsonObject(known));
}
