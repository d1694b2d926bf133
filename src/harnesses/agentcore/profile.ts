import { z } from 'zod';
import type { Environment } from '../../contract/model.ts';

const HARNESS_ARN = /^arn:aws[\w-]*:bedrock-agentcore:([a-z0-9-]+):\d{12}:harness\/[\w-]+$/;
const AWS_HOST = /\.(amazonaws\.com(\.cn)?|api\.aws)$/;

const region = z.string().regex(/^[a-z]+(-[a-z]+)+-\d+$/, 'must be a region, such as us-east-1');
const url = z.url({ protocol: /^https?$/, error: 'must be an http or https URL' });

function count(least: number, most: number) {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.coerce.number({ error }).int(error).min(least, error).max(most, error);
}

const common = {
  /** A Bedrock model, or with `api_key_arn` an OpenAI one. Left out, the harness's own. */
  model_id: z.string().min(1).optional(),
  api_key_arn: z.string().startsWith('arn:', 'must be an ARN').optional(),
  api_base: url.optional(),
  context_window: count(1000, 100_000_000).default(200_000),
  endpoint_url: url.optional(),
};

const shared = z.strictObject({
  provisioning: z.literal('shared').default('shared'),
  arn: z
    .string('is required, unless provisioning is per_agent')
    .regex(HARNESS_ARN, "must be the ARN of a harness; a runtime cannot call the engine's tools"),
  qualifier: z.string().min(1).optional(),
  region: region.optional(),
  ...common,
});

const perAgent = z.strictObject({
  provisioning: z.literal('per_agent'),
  region,
  execution_role_arn: z
    .string()
    .regex(/^arn:aws[\w-]*:iam::\d{12}:role\/.+/, "must be a role's ARN"),
  provision_timeout_seconds: count(1, 3600).default(300),
  ...common,
});

export type Profile = z.output<typeof shared> | z.output<typeof perAgent>;
export type PerAgentProfile = z.output<typeof perAgent>;

export const profileSchema = z
  .discriminatedUnion('provisioning', [shared, perAgent], 'must be shared or per_agent')
  .refine((profile) => (profile.region ?? regionOf(profile)) === regionOf(profile), {
    path: ['region'],
    error: 'is not the region of the ARN',
  })
  .refine((profile) => !profile.api_base || profile.api_key_arn, {
    path: ['api_key_arn'],
    error: 'must be given with api_base',
  })
  .refine((profile) => !profile.api_key_arn || profile.model_id, {
    path: ['model_id'],
    error: 'must be given with api_key_arn',
  });

export function regionOf(profile: Profile): string {
  if (profile.provisioning === 'per_agent') return profile.region;
  return HARNESS_ARN.exec(profile.arn)?.[1] ?? '';
}

/** Where a profile's requests go, in a form that can be stored. */
export interface Location {
  region: string;
  endpoint?: string;
}

export function locationOf(profile: Profile, env: Environment): Location {
  const endpoint = profile.endpoint_url || env.HARNESS_ENGINE_AGENTCORE_ENDPOINT_URL || undefined;
  return { region: regionOf(profile), endpoint };
}

export function reachesAws(profile: Profile, env: Environment): boolean {
  const overrides = Object.keys(env).filter((name) => name.startsWith('AWS_ENDPOINT_URL'));
  const endpoints = [locationOf(profile, env).endpoint, ...overrides.map((name) => env[name])];
  return endpoints.every(
    (endpoint) => !endpoint || AWS_HOST.test(URL.parse(endpoint)?.hostname ?? ''),
  );
}

export function modelOf({ model_id: modelId, api_key_arn: apiKeyArn, api_base: apiBase }: Profile) {
  if (!modelId) return undefined;
  if (!apiKeyArn) return { bedrockModelConfig: { modelId } };
  const apiFormat = 'chat_completions' as const;
  return { openAiModelConfig: { modelId, apiKeyArn, apiBase, apiFormat } };
}
