import { ProviderError } from '../../contract/model.ts';

/** Enough for the credentials in use and for those of calls that began before a renewal. */
const KEPT = 8;

/** Credentials that a cloud's own library finds and renews, and that we learn only on use. */
export class FetchedCredentials {
  /** Always the same array, since models that are already open hold it. */
  readonly secrets: string[] = [];

  async get<Credentials>(
    fetch: () => Promise<Credentials>,
    secretsOf: (credentials: Credentials) => (string | undefined)[],
  ): Promise<Credentials> {
    const credentials = await fetch().catch((error: unknown) => {
      throw refusal(error);
    });
    for (const secret of secretsOf(credentials)) {
      if (secret && !this.secrets.includes(secret)) this.secrets.unshift(secret);
    }
    this.secrets.splice(KEPT);
    return credentials;
  }
}

/** The library's words may quote a key file, so they are left out. */
function refusal(error: unknown): ProviderError {
  const { code, status, $metadata } = Object(error);
  const outage =
    Number(status ?? $metadata?.httpStatusCode) >= 500 ||
    /^(ECONN|ETIMEDOUT|EAI_AGAIN)/.test(String(code));
  return outage
    ? new ProviderError(503, 'The service that issues credentials did not answer.')
    : new ProviderError(401, 'No credentials were issued.');
}
