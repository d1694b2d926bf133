import { z } from 'zod';
import { DEFAULT_HARNESS } from '../../contract/blueprint.ts';
import { CONTRACT_VERSION, type HarnessDescriptor } from '../../contract/descriptor.ts';

export const deepAgents: HarnessDescriptor = {
  id: DEFAULT_HARNESS,
  displayName: 'LangChain Deep Agents',
  adapterVersion: '1.0.0',
  contractVersion: CONTRACT_VERSION,
  certification: 'experimental',
  profiles: [
    {
      id: 'default',
      displayName: 'Default',
      description: 'Planning, summarising and file tools, on any configured model.',
    },
  ],
  options: z.strictObject({}),
  capabilities: {
    'stream.text': { level: 'native', explanation: '' },
    'model.configured': { level: 'native', explanation: '' },
    'tools.broker': { level: 'native', explanation: '' },
    'stream.replay': { level: 'emulated', explanation: "Replayed from the engine's event log." },
    'thread.persistence': {
      level: 'emulated',
      explanation: "Sessions are rebuilt from the engine's transcript.",
    },
    'human_input.resume': {
      level: 'emulated',
      explanation: 'The engine pauses before any tool of the step runs.',
    },
    'sandbox.isolation': {
      level: 'unavailable',
      explanation: 'A worker gets no credentials, but it is not confined to a sandbox.',
    },
    'sandbox.workspace': { level: 'unavailable', explanation: 'A workspace needs a sandbox.' },
    'memory.long_term': { level: 'unavailable', explanation: 'The engine keeps no memory store.' },
    'multi_agent.delegation': {
      level: 'unavailable',
      explanation: 'The engine starts no child runs.',
    },
  },
  nativeTools: {
    write_todos: { repeatable: true },
    ls: { repeatable: true },
    read_file: { repeatable: true },
    glob: { repeatable: true },
    grep: { repeatable: true },
    write_file: { repeatable: false },
    edit_file: { repeatable: false },
  },
};
