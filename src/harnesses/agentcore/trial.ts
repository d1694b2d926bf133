import type { Trial, TrialRequest } from '../../contract/descriptor.ts';
import { locationOf, type Profile } from './profile.ts';
import { STAND_IN_ENV, STAND_IN_PROFILE, startStandIn } from './stand-in/server.ts';

export async function prepareTrial(request: TrialRequest<Profile>): Promise<Trial> {
  const { profile, env } = request;
  const model = {
    model_id: request.modelId,
    api_base: request.modelUrl,
    context_window: request.contextWindow,
  };
  if (!profile) {
    const standIn = await startStandIn();
    return {
      profile: { ...STAND_IN_PROFILE, ...model, endpoint_url: standIn.url },
      env: STAND_IN_ENV,
      [Symbol.dispose]: standIn.stop,
    };
  }

  if (profile.provisioning !== 'shared') {
    throw new Error(
      'The profile must be a shared one, or each scenario would create a harness in AWS.',
    );
  }
  if (!profile.api_key_arn) {
    throw new Error(
      'The profile needs an api_key_arn, because AWS will call no endpoint without one. The scripted model takes any key, so store a dummy.',
    );
  }
  const aws = Object.entries(env).filter(([name]) => name.startsWith('AWS_') || name === 'HOME');
  const { endpoint } = locationOf(profile, env);
  return {
    profile: { ...profile, ...model, endpoint_url: endpoint },
    env: Object.fromEntries(aws),
    [Symbol.dispose]() {},
  };
}
