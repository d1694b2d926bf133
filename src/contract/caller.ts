import type { JsonObject } from './json.ts';

/** Who a request acts for. It holds no credential, so it can be stored with a run. */
export interface Caller {
  subject: string;
  admin: boolean;
  /** The request carried the server's own token, whose holder decides who may join what. */
  vouched: boolean;
  /** What prompts and the `user_info` tool may know of them. */
  profile: JsonObject;
}
