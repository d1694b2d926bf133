import { STAND_IN_ENV, STAND_IN_PROFILE } from '../../src/harnesses/agentcore/stand-in/server.ts';
import { CLAUDE_MODEL_ID, MODEL_ID } from '../model/script.ts';
import type { AgentCoreAddress } from '../stand-ins.ts';
import type { EngineSetup } from '../systems/engine.ts';

/** What it takes to run the same turn on an SDK alone and on the engine. */
export interface Harness {
  /** Its `execution_harness_id`. */
  name: string;
  sdk: string;
  /** The bare server's file in `bare/`. */
  bareFile: string;
  /** Where the SDK's loop runs: in the process that calls it, in a program that it starts, or in AWS. */
  loop: 'library' | 'program' | 'service';
  /** The bare server gets the same `env`. */
  setup: EngineSetup;
}

export function listHarnesses(modelOrigin: string, agentCore: AgentCoreAddress): Harness[] {
  const openAiEnv = { OPENAI_API_KEY: 'dummy', OPENAI_BASE_URL: `${modelOrigin}/v1` };
  const profile = {
    arn: agentCore.harnessArn,
    endpoint_url: agentCore.endpoint,
    model_id: MODEL_ID,
    api_base: openAiEnv.OPENAI_BASE_URL,
    api_key_arn: STAND_IN_PROFILE.api_key_arn,
  };

  return [
    {
      name: 'dynamic_agents',
      sdk: 'deepagents',
      bareFile: 'deep-agents.ts',
      loop: 'library',
      setup: { env: openAiEnv },
    },
    {
      name: 'claude_agent_sdk',
      sdk: '@anthropic-ai/claude-agent-sdk',
      bareFile: 'claude.ts',
      loop: 'program',
      setup: {
        agent: { model: { id: CLAUDE_MODEL_ID, provider: 'anthropic-claude' } },
        env: { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: modelOrigin },
      },
    },
    {
      name: 'strands',
      sdk: '@strands-agents/sdk',
      bareFile: 'strands.ts',
      loop: 'library',
      setup: { env: openAiEnv },
    },
    {
      name: 'agentcore',
      sdk: '@aws-sdk/client-bedrock-agentcore',
      bareFile: 'agentcore.ts',
      loop: 'service',
      setup: {
        // The profile names the model.
        agent: { model: undefined },
        config: { harnesses: { agentcore: { profiles: { default: profile } } } },
        env: { ...STAND_IN_ENV, AGENTCORE_PROFILE: JSON.stringify(profile) },
      },
    },
  ];
}
