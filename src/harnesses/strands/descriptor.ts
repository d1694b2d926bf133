import type { HarnessDescriptor } from '../../contract/descriptor.ts';
import { CONTRACT_VERSION, manifestSchema } from '../../contract/manifest.ts';

export type StrandsOptions = {
  tool_execution: 'concurrent' | 'sequential';
  summary_ratio: number;
  preserve_recent_messages: number;
};

export const strands: HarnessDescriptor = {
  manifest: manifestSchema.parse({
    id: 'strands',
    display_name: 'Strands Agents',
    description: 'A small model-driven loop that summarises its history, on any configured model.',
    adapter_version: '1.0.0',
    contract_version: CONTRACT_VERSION,
    sdk: ['@strands-agents/sdk'],
    options_schema: {
      type: 'object',
      properties: {
        tool_execution: {
          type: 'string',
          enum: ['concurrent', 'sequential'],
          default: 'concurrent',
          description: "Whether a step's tool calls run together or in order.",
        },
        summary_ratio: {
          type: 'number',
          minimum: 0.1,
          maximum: 0.8,
          default: 0.8,
          description: 'The share of the messages that a summary replaces.',
        },
        preserve_recent_messages: {
          type: 'integer',
          minimum: 1,
          maximum: 100,
          default: 2,
          description: 'The latest messages, which a summary never replaces.',
        },
      },
    },
    capabilities: { 'context.compaction': { level: 'native' } },
  }),
};
