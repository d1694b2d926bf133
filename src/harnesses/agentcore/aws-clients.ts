import { BedrockAgentCoreClient } from '@aws-sdk/client-bedrock-agentcore';
import { BedrockAgentCoreControlClient } from '@aws-sdk/client-bedrock-agentcore-control';
import type { Environment } from '../../contract/model.ts';
import type { Location } from './profile.ts';

const CONNECT_MS = 10_000;
const CONTROL_SILENCE_MS = 30_000;
const STREAM_SILENCE_MS = 300_000;

/** One client for each place, signed with the server's own identity. A caller's is never sent. */
export class AwsClients {
  readonly #env: Environment;
  readonly #data = new Map<string, BedrockAgentCoreClient>();
  readonly #control = new Map<string, BedrockAgentCoreControlClient>();

  constructor(env: Environment) {
    this.#env = env;
  }

  data(location: Location): BedrockAgentCoreClient {
    // An invocation has no idempotency token, so a retry must be ours, in a new session.
    const make = () =>
      new BedrockAgentCoreClient({ ...this.#config(location, STREAM_SILENCE_MS), maxAttempts: 1 });
    return cached(this.#data, location, make);
  }

  control(location: Location): BedrockAgentCoreControlClient {
    const make = () =>
      new BedrockAgentCoreControlClient(this.#config(location, CONTROL_SILENCE_MS));
    return cached(this.#control, location, make);
  }

  #config({ region, endpoint }: Location, socketTimeout: number) {
    const {
      AWS_ACCESS_KEY_ID: accessKeyId,
      AWS_SECRET_ACCESS_KEY: secretAccessKey,
      AWS_SESSION_TOKEN: sessionToken,
    } = this.#env;
    // The default of 50 would make the 51st conversation wait for another to end.
    const agent = { maxSockets: Infinity };
    return {
      region,
      endpoint,
      credentials:
        accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined,
      requestHandler: {
        connectionTimeout: CONNECT_MS,
        socketTimeout,
        httpAgent: agent,
        httpsAgent: agent,
      },
    };
  }
}

export function isNamed(error: unknown, ...names: string[]): boolean {
  return error instanceof Error && names.includes(error.name);
}

function cached<Client>(clients: Map<string, Client>, place: Location, make: () => Client): Client {
  const key = `${place.region} ${place.endpoint}`;
  const client = clients.get(key) ?? make();
  clients.set(key, client);
  return client;
}
