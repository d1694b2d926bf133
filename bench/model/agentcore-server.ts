// Runs the engine's AgentCore stand-in, with one harness ready. The stand-in picks its own port,
// so the port that this process is given only tells where that is.

import { createServer } from 'node:http';
import { STAND_IN_PROFILE, startStandIn } from '../../src/harnesses/agentcore/stand-in/server.ts';
import type { AgentCoreAddress } from '../stand-ins.ts';

const { url, harnesses, requests, hooks } = await startStandIn();

// It records every request for tests to read, and nothing reads them here.
hooks.before = async () => {
  requests.length = 0;
  return undefined;
};

const { harnessId, arn } = harnesses.create({
  harnessName: 'bench',
  executionRoleArn: STAND_IN_PROFILE.execution_role_arn,
});
// A new harness becomes ready once it has been asked about.
harnesses.get(harnessId);

const address: AgentCoreAddress = { endpoint: url, harnessArn: arn };
createServer((_request, response) => response.end(JSON.stringify(address))).listen(
  Number(process.env.PORT),
  '127.0.0.1',
);
