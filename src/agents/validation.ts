import type { Blueprint } from '../contract/blueprint.ts';
import { EngineError, type ErrorCode } from '../contract/errors.ts';
import { fingerprint } from '../contract/json.ts';
import { canonicalHarnessId } from '../harnesses/descriptors.ts';
import { type Catalog, describeCapabilities } from './catalog.ts';
import type { Deployment, Harness } from './harness.ts';
import { type Issue, issue } from './issue.ts';
import { findIssues } from './issues.ts';

export type Report = ReturnType<typeof validate>;

/** `revision` is of the catalog that the draft was written against. */
export function validate(draft: Blueprint, catalog: Catalog, revision?: string | null) {
  const blueprint = {
    ...draft,
    harness: { ...draft.harness, id: canonicalHarnessId(draft.harness.id) },
  };
  const harness = catalog.find(blueprint.harness.id);
  const issues = findIssues(blueprint, catalog.deployment);
  const compatible = compatibleHarnesses(blueprint, issues, catalog.deployment);
  for (const { allowed_fixes } of issues.filter(({ path }) => path === 'harness.id')) {
    allowed_fixes.push(
      ...compatible.map((value) => ({ action: 'set' as const, path: 'harness', value })),
    );
  }
  if (revision && revision !== catalog.revision) {
    issues.unshift(issue('catalog_revision', 'catalog', 'The catalog has changed. Load it again.'));
  }
  return {
    valid: issues.length === 0,
    catalog_revision: catalog.revision,
    config_fingerprint: fingerprint(blueprint),
    normalized_blueprint: blueprint,
    issues,
    capabilities: harness ? describeCapabilities(harness) : {},
    compatible_harnesses: compatible,
  };
}

/** The blueprint's harness, or an error whose body has the report. It leaves out the prompt. */
export function requireRunnable(
  blueprint: Blueprint,
  catalog: Catalog,
  { code, advice = '' }: { code?: ErrorCode; advice?: string } = {},
): Harness {
  const harness = catalog.find(blueprint.harness.id);
  const issues = findIssues(blueprint, catalog.deployment);
  if (harness && issues.length === 0) return harness;

  const { normalized_blueprint: _, ...report } = validate(blueprint, catalog);
  throw new EngineError(code ?? refusalCode(harness, issues), summarize(issues) + advice, {
    body: { report },
  });
}

export function summarize(issues: Issue[]): string {
  return issues.map(({ path, message }) => `${path}: ${message}`).join(' ');
}

/** How the blueprint would name another harness: by the same profile if that one has it too. */
function choiceOf(harness: Harness, { harness: current }: Blueprint): Blueprint['harness'] {
  const [first = current.profile_id] = harness.profiles.keys();
  const profile_id = harness.profiles.has(current.profile_id) ? current.profile_id : first;
  return { id: harness.id, profile_id, options: {} };
}

/** Each value of `harness` with which the rest of the blueprint would be valid. */
function compatibleHarnesses(blueprint: Blueprint, issues: Issue[], deployment: Deployment) {
  // Options that the harness refuses were probably written for another.
  const misplaced = issues.some(({ capability }) => capability === 'configuration');
  const options = misplaced ? blueprint.harness.options : {};
  return [...deployment.harnesses.values()]
    .filter(({ id }) => id !== blueprint.harness.id)
    .map((other) => ({ ...choiceOf(other, blueprint), options }))
    .filter((harness) => findIssues({ ...blueprint, harness }, deployment).length === 0);
}

function refusalCode(harness: Harness | undefined, issues: Issue[]): ErrorCode {
  if (!harness) return 'harness_unknown';
  const { status } = harness.obstacle ?? {};
  if (status === 'disabled' || status === 'blocked') return 'harness_disabled';
  if (status) return 'harness_unavailable';
  const lacksCapability = issues.some(({ capability }) => capability in harness.capabilities);
  return lacksCapability ? 'harness_capability_unsupported' : 'agent_not_runnable';
}
