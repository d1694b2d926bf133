import type { HarnessDescriptor } from '../../contract/descriptor.ts';
import { CONTRACT_VERSION, manifestSchema } from '../../contract/manifest.ts';

export const deepAgents: HarnessDescriptor = {
  manifest: manifestSchema.parse({
    id: 'dynamic_agents',
    display_name: 'LangChain Deep Agents',
    description: 'Planning, summarising and file tools, on any configured model.',
    adapter_version: '1.0.0',
    contract_version: CONTRACT_VERSION,
    sdk: ['deepagents', 'langchain', '@langchain/core', '@langchain/langgraph'],
    capabilities: {
      'tools.files': { level: 'native' },
      'context.compaction': { level: 'native' },
    },
    native_tools: {
      write_todos: { repeatable: true },
      ls: { repeatable: true },
      read_file: { repeatable: true },
      glob: { repeatable: true },
      grep: { repeatable: true },
      write_file: { repeatable: false },
      edit_file: { repeatable: false },
    },
  }),
};
