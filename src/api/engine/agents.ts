import { Hono } from 'hono';
import { z } from 'zod';
import type { AgentVersion } from '../../agents/agents.ts';
import { blueprintSchema } from '../../contract/blueprint.ts';
import { EngineError } from '../../contract/errors.ts';
import { canonicalHarnessId } from '../../harnesses/descriptors.ts';
import type { ApiContext, ApiEnv, ApiServices } from '../context.ts';
import { refusal } from '../errors.ts';
import { readBody, readQuery } from '../request.ts';
import { success } from './wire.ts';

const draftSchema = z.strictObject({
  blueprint: blueprintSchema,
  catalog_revision: z.string().nullish(),
});

const saveSchema = draftSchema.extend({
  expected_revision: z.int().min(0).nullish(),
  config_fingerprint: z.string().nullish(),
});

const versionQuery = z.object({ version: z.coerce.number().int().min(1).optional() });

export function agentRoutes({ agents, catalog, workers }: ApiServices): Hono<ApiEnv> {
  return new Hono<ApiEnv>()
    .get('/harnesses', (c) => c.json(success(catalog.describe())))

    .get('/harnesses/:id/health', (c) => {
      const harness = catalog.find(canonicalHarnessId(c.req.param('id')));
      if (!harness) throw refusal(404, { detail: 'Unknown harness', code: 'harness_unknown' });
      const { id: harness_id } = harness;
      return c.json(
        success({
          harness_id,
          ...catalog.health.of(harness),
          workers: workers.countsOf(harness_id),
        }),
      );
    })

    .post('/agent-drafts/validate', async (c) => {
      const { blueprint, catalog_revision } = await readBody(c, draftSchema);
      return c.json(success(await agents.validate(blueprint, catalog_revision)));
    })

    .get('/agents', async (c) => c.json(success({ agents: (await agents.list()).map(summarize) })))

    .get('/agents/:id', async (c) => {
      // A prompt can hold what the config file took from the environment.
      requireServerToken(c);
      const { version: number } = readQuery(c, versionQuery);
      const current = await agents.find(c.req.param('id'));
      const version = await agents.find(c.req.param('id'), number);
      if (!current || !version) throw agentNotFound();
      return c.json(success(describe(current, version)));
    })

    .put('/agents/:id', async (c) => {
      requireServerToken(c);
      const body = await readBody(c, saveSchema);
      if (body.blueprint.id !== c.req.param('id')) {
        throw new EngineError('invalid_request', 'Agent path and blueprint IDs differ');
      }
      const saved = await agents.save(body.blueprint, {
        expectedRevision: body.expected_revision,
        catalogRevision: body.catalog_revision,
        configFingerprint: body.config_fingerprint,
      });
      return c.json(success(describe(saved, saved)));
    })

    .delete('/agents/:id', async (c) => {
      requireServerToken(c);
      const agent_id = c.req.param('id');
      return c.json(success({ deleted: await agents.remove(agent_id), agent_id }));
    });
}

/** Whoever can save an agent can reach every tool server with no approval. */
function requireServerToken(c: ApiContext): void {
  if (c.var.caller.vouched) return;
  throw new EngineError('forbidden', "Managing agents needs the server's token.");
}

function agentNotFound(): EngineError {
  return new EngineError('agent_not_found', 'Harness agent not found');
}

export type AgentSummary = ReturnType<typeof summarize>;

function summarize({ blueprint, version, source, enabled }: AgentVersion) {
  const { id, name, description, harness } = blueprint;
  return { id, name, description, harness_id: harness.id, version, source, enabled };
}

function describe(current: AgentVersion, version: AgentVersion) {
  return {
    record: {
      agent_id: current.agentId,
      current_version: current.version,
      revision: current.version,
      enabled: current.enabled,
      source: current.source,
      created_at: current.createdAt,
      updated_at: current.updatedAt,
    },
    version: {
      agent_id: version.agentId,
      version: version.version,
      blueprint: version.blueprint,
      config_fingerprint: version.configFingerprint,
      catalog_revision: version.catalogRevision,
      created_at: version.updatedAt,
    },
  };
}
