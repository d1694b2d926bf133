import type { ServiceClient, ServiceHost } from '../../contract/descriptor.ts';
import { AwsClients } from './aws-clients.ts';
import { Invocations } from './invocations.ts';
import { locationOf, type Profile } from './profile.ts';
import { OwnedHarnesses } from './owned-harnesses.ts';

export function connect(host: ServiceHost): ServiceClient<Profile> {
  const clients = new AwsClients(host.env);
  const owned = new OwnedHarnesses(host, clients);

  return {
    // A shared harness is the operator's. It is never recorded, so never changed or deleted.
    provision: async ({ profile, ...agent }) =>
      profile.provisioning === 'per_agent'
        ? owned.provision({ ...agent, profile })
        : async () => {},

    release: (agentId) => owned.release(agentId),

    async openModel({ profile, ...agent }, bindingId) {
      const isShared = profile.provisioning === 'shared';
      const invocations = new Invocations(clients.data(locationOf(profile, host.env)), {
        profile,
        harnessArn: isShared ? profile.arn : await owned.arnOf({ ...agent, profile }),
        qualifier: isShared ? profile.qualifier : undefined,
        conversation: host.digest('agentcore', bindingId).slice(0, 40),
        onMissing: async () => owned.doubt(agent.id),
      });
      return {
        id: profile.model_id ?? 'default',
        contextWindow: profile.context_window,
        generate: (request, listener) => invocations.generate(request, listener),
      };
    },
  };
}
