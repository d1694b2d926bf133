import { globSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { HarnessDescriptor, Obstacle } from '../../contract/descriptor.ts';
import { CONTRACT_VERSION, manifestSchema } from '../../contract/manifest.ts';

export type ClaudeOptions = { max_turns?: number };

const SDK = '@anthropic-ai/claude-agent-sdk';

/** An administrator's settings for Claude Code. The SDK obeys them whatever it is told. */
const MANAGED_SETTINGS = [
  '/etc/claude-code/managed-*',
  '/Library/Application Support/ClaudeCode/managed-*',
  '/Library/Managed Preferences/{,*/}com.anthropic.claudecode.plist',
];

export const claude: HarnessDescriptor = {
  manifest: manifestSchema.parse({
    id: 'claude_agent_sdk',
    display_name: 'Claude Agent SDK',
    description: "Claude Code's loop and compaction, on any configured model.",
    adapter_version: '1.0.0',
    contract_version: CONTRACT_VERSION,
    sdk: [SDK],
    options_schema: {
      type: 'object',
      properties: {
        max_turns: {
          type: 'integer',
          minimum: 1,
          maximum: 100,
          description: 'Model steps in one run. Left out, only the limits of the engine apply.',
        },
      },
    },
    capabilities: { 'context.compaction': { level: 'native' } },
  }),

  startsProcess: true,
  findObstacle: () => missingProgram() ?? managedSettings(MANAGED_SETTINGS),
};

/** The SDK's program is a package of its own, which `--omit=optional` leaves out. */
function missingProgram(): Obstacle | undefined {
  const folders = createRequire(import.meta.resolve(SDK)).resolve.paths(SDK) ?? [];
  const program = `${SDK}-${process.platform}-${process.arch}*/claude*`;
  if (folders.some((cwd) => globSync(program, { cwd }).length > 0)) return undefined;
  const message = `The program of ${SDK} is not installed. Add it with: npm install --include=optional`;
  return { status: 'dependency_missing', message };
}

export function managedSettings(patterns: string[]): Obstacle | undefined {
  const [found] = globSync(patterns);
  if (!found) return undefined;
  const message = `This machine has managed Claude Code settings (${found}), which would apply to every agent. Run the engine where there are none, such as in a container.`;
  return { status: 'misconfigured', message };
}
