import { type Blueprint, BUILTIN, splitToolId } from '../contract/blueprint.ts';
import { type Capability, isSupported } from '../contract/capabilities.ts';
import { REPEATABLE_MIDDLEWARE } from '../contract/middleware.ts';
import { templateFault } from '../prompts/template.ts';
import { builtinToolNames } from '../tools/broker.ts';
import { BUILTIN_TOOLS } from '../tools/builtin/index.ts';
import type { Deployment, Harness } from './harness.ts';
import { NEEDS } from './needs.ts';

/** A change to the blueprint that settles an issue. */
export type Fix =
  | { action: 'remove'; path: string }
  | { action: 'set'; path: string; value: unknown };

export interface Issue {
  path: string;
  /** The step of the editor that holds the field. */
  step_id: string;
  capability: string;
  level: Capability['level'];
  severity: 'error' | 'info';
  message: string;
  allowed_fixes: Fix[];
  constraints: object;
}

/** By a path's first part, or its first two. Any other is on `advanced`. */
const STEPS: Record<string, string> = {
  catalog_revision: 'basic',
  'harness.id': 'basic',
  'harness.profile_id': 'basic',
  model: 'basic',
  prompt: 'instructions',
  tools: 'tools',
  memory: 'knowledge',
  skills: 'skills',
};

const MOST_STRAYS = 20;

const set = (path: string, value: unknown): Fix => ({ action: 'set', path, value });
const remove = (path: string): Fix => ({ action: 'remove', path });

/**
 * All that keeps a blueprint from running here, whether it is being saved, loaded or run. A setting
 * that would have no effect is an error, so nothing is accepted and then ignored.
 */
export function findIssues(blueprint: Blueprint, deployment: Deployment): Issue[] {
  const harness = deployment.harnesses.get(blueprint.harness.id);
  if (!harness) {
    const known = [...deployment.harnesses.keys()].join(', ');
    const message = `There is no harness '${blueprint.harness.id}'. Choose one of: ${known}.`;
    return [issue('harness.id', 'harness', message)];
  }
  // What it says of its options and profiles may be just what is missing.
  if (harness.obstacle) {
    const message = `${harness.manifest.display_name} cannot run. ${harness.obstacle.message}`;
    return [{ ...issue('harness.id', 'availability', message), level: 'unavailable' }];
  }
  return [
    ...harnessIssues(blueprint, harness),
    ...capabilityIssues(blueprint, harness),
    ...choiceIssues('model.provider', 'provider', blueprint.model.provider, deployment.providers),
    ...promptIssues(blueprint),
    ...toolIssues(blueprint, harness, deployment),
    ...toolSettingIssues(blueprint),
    ...delegationIssues(blueprint),
    ...middlewareIssues(blueprint, deployment),
  ];
}

export function issue(path: string, capability: string, message: string, fixes: Fix[] = []): Issue {
  const [section = '', field] = path.split('.');
  return {
    path,
    step_id: STEPS[`${section}.${field}`] ?? STEPS[section] ?? 'advanced',
    capability,
    level: 'unsupported',
    severity: 'error',
    message,
    allowed_fixes: fixes,
    constraints: {},
  };
}

function* choiceIssues(path: string, capability: string, chosen: string | null, choices: string[]) {
  if (!chosen || choices.includes(chosen)) return;
  const fixes = choices.map((choice) => set(path, choice));
  yield issue(path, capability, `Choose one of: ${choices.join(', ')}.`, fixes);
}

function* harnessIssues({ harness: chosen }: Blueprint, harness: Harness): Generator<Issue> {
  const profiles = [...harness.profiles.keys()];
  yield* choiceIssues('harness.profile_id', 'profile', chosen.profile_id, profiles);

  for (const fault of harness.options.safeParse(chosen.options).error?.issues ?? []) {
    const path = ['harness.options', ...fault.path].join('.');
    if (fault.code !== 'unrecognized_keys') {
      yield issue(path, 'configuration', `${fault.message}.`, [
        remove(`harness.options.${String(fault.path[0])}`),
      ]);
      continue;
    }
    for (const stray of fault.keys.slice(0, MOST_STRAYS).map((key) => `${path}.${key}`)) {
      const message = `${harness.manifest.display_name} has no such option.`;
      yield issue(stray, 'configuration', message, [remove(stray)]);
    }
  }
}

function* capabilityIssues(blueprint: Blueprint, harness: Harness): Generator<Issue> {
  for (const need of NEEDS) {
    const { path, capability, otherwise } = need;
    const offered = harness.capabilities[capability];
    if (isSupported(offered) || !need.isUsed(blueprint)) continue;
    const { level = 'unsupported', explanation = '' } = offered ?? {};
    const message = `${capability} is ${level} on ${harness.manifest.display_name}. ${explanation}`;
    const fix = otherwise ? set(path, otherwise) : remove(path);
    yield { ...issue(path, capability, message.trim(), [fix]), level };
  }
}

function* promptIssues({ prompt }: Blueprint): Generator<Issue> {
  const fault = templateFault(prompt);
  if (fault) yield issue('prompt.system', 'template', fault);
}

function* delegationIssues({ id, delegation }: Blueprint): Generator<Issue> {
  const refuse = (path: string, message: string) =>
    issue(path, 'delegation', message, [remove(path)]);
  const { agents, max_depth } = delegation;
  if (agents.includes(id)) {
    yield refuse(
      `delegation.agents.${agents.indexOf(id)}`,
      'An agent cannot be its own subagent. It always has general-purpose.',
    );
  }
  if (agents.length > 0 && max_depth === 0) {
    yield refuse('delegation.agents', 'At a depth of 0 nothing is delegated.');
  }
}

function* middlewareIssues(
  { middleware = [] }: Blueprint,
  { providers }: Deployment,
): Generator<Issue> {
  for (const [index, { type, params }] of middleware.entries()) {
    const path = `middleware.${index}`;
    const isRepeat = middleware.findIndex((other) => other.type === type) < index;
    if (isRepeat && !REPEATABLE_MIDDLEWARE.includes(type)) {
      yield issue(path, 'middleware', `${type} can be used only once.`, [remove(path)]);
    }
    const provider = 'model_provider' in params ? params.model_provider : undefined;
    yield* choiceIssues(`${path}.params.model_provider`, 'provider', provider ?? null, providers);
  }
}

function* toolSettingIssues({ tools }: Blueprint): Generator<Issue> {
  for (const [index, { tool_id, settings = {} }] of tools.bindings.entries()) {
    if (Object.keys(settings).length === 0) continue;
    const { source, tool } = splitToolId(tool_id);
    const path = `tools.bindings.${index}.settings`;
    const schema = source === BUILTIN ? BUILTIN_TOOLS.get(tool)?.settings : undefined;
    if (!schema) yield issue(path, 'tool', `${tool_id} has no settings.`, [remove(path)]);
    // Removing a setting is no fix to offer: the default may allow far more.
    const [fault] = schema?.safeParse(settings).error?.issues ?? [];
    if (fault) yield issue([path, ...fault.path].join('.'), 'tool', `${fault.message}.`);
  }
}

function* toolIssues(
  { tools }: Blueprint,
  harness: Harness,
  { servers }: Deployment,
): Generator<Issue> {
  for (const list of ['bindings', 'approvals'] as const) {
    for (const [index, { tool_id }] of tools[list].entries()) {
      const fault = toolFault(tool_id, harness, servers);
      const entry = `tools.${list}.${index}`;
      if (fault) yield issue(`${entry}.tool_id`, 'tool', fault, [remove(entry)]);
    }
  }
}

function toolFault(toolId: string, { manifest }: Harness, servers: string[]): string | undefined {
  const { source, tool } = splitToolId(toolId);
  if (tool === '') return 'Write it as <server>.<tool> or <server>.*';
  if (source !== BUILTIN) {
    return servers.includes(source) ? undefined : `There is no MCP server '${source}'.`;
  }
  const builtins = builtinToolNames(manifest);
  if (tool === '*' || builtins.includes(tool)) return undefined;
  return `There is no built-in tool '${tool}'. There are: ${builtins.join(', ')}.`;
}
