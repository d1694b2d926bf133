import { type Blueprint, BUILTIN, splitToolId } from '../contract/blueprint.ts';
import type { Capability, HarnessDescriptor } from '../contract/descriptor.ts';
import { EngineError } from '../contract/errors.ts';
import { fingerprint } from '../contract/json.ts';
import { findDescriptor } from '../harnesses/descriptors.ts';
import { builtinToolNames } from '../tools/broker.ts';
import { describeCapabilities } from './catalog.ts';

export interface Issue {
  path: string;
  capability: string;
  level: Capability['level'];
  severity: 'error';
  message: string;
  constraints: object;
}

/** What this deployment has for a blueprint to refer to. */
export interface Deployment {
  catalogRevision: string;
  providerNames: string[];
  hasServer(id: string): boolean;
}

/** A setting, the capability that it needs, and whether a blueprint uses it. */
const NEEDS: [path: string, capability: string, isUsed: (blueprint: Blueprint) => boolean][] = [
  ['prompt.context_sources', 'prompt.context_sources', (b) => b.prompt.context_sources.length > 0],
  ['tools.bindings', 'tools.broker', (b) => b.tools.bindings.length > 0],
  ['tools.bindings', 'tools.revisions', (b) => b.tools.bindings.some((tool) => tool.revision)],
  ['thread.persistence', 'thread.persistence', (b) => b.thread.persistence === 'durable'],
  ['thread.persistence', 'thread.ephemeral', (b) => b.thread.persistence === 'ephemeral'],
  [
    'thread.retention_profile',
    'thread.retention',
    (b) => b.thread.retention_profile !== 'standard',
  ],
  ['memory', 'memory.long_term', (b) => b.memory.enabled],
  ['workspace.persistence', 'sandbox.workspace', (b) => b.workspace.persistence !== 'none'],
  ['workspace.sandbox_profile', 'sandbox.isolation', (b) => b.workspace.sandbox_profile !== null],
  ['streaming.replay', 'stream.replay', (b) => b.streaming.replay === 'required'],
  ['delegation.agents', 'multi_agent.delegation', (b) => b.delegation.agents.length > 0],
];

/** A setting that would have no effect is an error, so nothing is accepted and then ignored. */
export function validateBlueprint(
  draft: Blueprint,
  deployment: Deployment,
  revision?: string | null,
) {
  const harness = findDescriptor(draft.harness.id);
  if (!harness) throw new EngineError('harness_unknown', 'Unknown harness');
  const blueprint = { ...draft, harness: { ...draft.harness, id: harness.id } };

  const issues = [
    ...harnessIssues(blueprint, harness),
    ...modelIssues(blueprint, deployment),
    ...toolIssues(blueprint, harness, deployment),
  ];
  if (revision && revision !== deployment.catalogRevision) {
    issues.unshift(issue('catalog_revision', 'catalog', 'The catalog has changed. Load it again.'));
  }
  return {
    valid: issues.length === 0,
    catalog_revision: deployment.catalogRevision,
    config_fingerprint: fingerprint(blueprint),
    normalized_blueprint: blueprint,
    issues,
    capabilities: describeCapabilities(harness),
  };
}

function* harnessIssues(blueprint: Blueprint, harness: HarnessDescriptor): Generator<Issue> {
  const profiles = harness.profiles.map((profile) => profile.id);
  if (!profiles.includes(blueprint.harness.profile_id)) {
    yield issue('harness.profile_id', 'profile', `Choose one of: ${profiles.join(', ')}.`);
  }

  for (const fault of harness.options.safeParse(blueprint.harness.options).error?.issues ?? []) {
    const key = fault.code === 'unrecognized_keys' ? fault.keys.slice(0, 1) : [];
    const path = ['harness.options', ...fault.path, ...key].join('.');
    yield issue(path, 'configuration', fault.message);
  }

  for (const [path, capability, isUsed] of NEEDS) {
    const { level = 'unsupported', explanation = '' } = harness.capabilities[capability] ?? {};
    if (!isUsed(blueprint) || level === 'native' || level === 'emulated') continue;
    const message = `${capability} is ${level} on ${harness.displayName}. ${explanation}`;
    yield issue(path, capability, message.trim(), level);
  }
}

function* modelIssues({ model }: Blueprint, { providerNames }: Deployment): Generator<Issue> {
  if (model.provider && !providerNames.includes(model.provider)) {
    yield issue(
      'model.provider',
      'model.configured',
      `Choose one of: ${providerNames.join(', ')}.`,
    );
  }
}

function* toolIssues(
  { tools }: Blueprint,
  harness: HarnessDescriptor,
  deployment: Deployment,
): Generator<Issue> {
  const builtins = builtinToolNames(harness);
  for (const list of ['bindings', 'approvals'] as const) {
    for (const [index, { tool_id }] of tools[list].entries()) {
      const { source, tool } = splitToolId(tool_id);
      const refuse = (message: string) =>
        issue(`tools.${list}.${index}.tool_id`, 'tools.broker', message);

      if (tool === '') yield refuse('Write it as <server>.<tool> or <server>.*');
      else if (source !== BUILTIN) {
        if (!deployment.hasServer(source)) yield refuse(`There is no MCP server '${source}'.`);
      } else if (tool !== '*' && !builtins.includes(tool)) {
        yield refuse(`There is no built-in tool '${tool}'. There are: ${builtins.join(', ')}.`);
      }
    }
  }
}

function issue(
  path: string,
  capability: string,
  message: string,
  level: Issue['level'] = 'unsupported',
): Issue {
  return { path, capability, level, severity: 'error', message, constraints: {} };
}
