import type { ServiceAgent, ServiceClient, ServiceHost } from '../../contract/descriptor.ts';
import { AwsClients } from './aws-clients.ts';
import { Invocations } from './invocations.ts';
import { locationOf, type PerAgentProfile, type Profile } from './profile.ts';
import { OwnedHarnesses } from './owned-harnesses.ts';

export function connect(host: ServiceHost): ServiceClient<Profile> {
  const clients = new AwsClients(host.env);
  const owned = new OwnedHarnesses(host, clients);

  return {
    // A shared harness is the operator's. It is never recorded, so never changed or deleted.
    async provision(agent) {
      return ownsHarness(agent) ? owned.provision(agent) : async () => {};
    },

    release: (agentId) => owned.release(agentId),

    async openModel(agent, bindingId, current) {
      const { profile } = agent;
      const target =
        profile.provisioning === 'shared'
          ? { harnessArn: profile.arn, qualifier: profile.qualifier }
          : {
              harnessArn: await owned.arnOf(
                { ...agent, profile },
                ownsHarness(current) ? current : undefined,
              ),
            };
      const invocations = new Invocations(clients.data(locationOf(profile, host.env)), {
        ...target,
        profile,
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

function ownsHarness(
  agent: ServiceAgent<Profile> | undefined,
): agent is ServiceAgent<PerAgentProfile> {
  return agent?.profile.provisioning === 'per_agent';
}
