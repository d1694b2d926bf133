import type { AgentStore, Versioned } from '../store.ts';
import type { Database } from './database.ts';

export function sqliteAgents<Version extends Versioned>(db: Database): AgentStore<Version> {
  const insert = db.query('INSERT INTO agent_versions VALUES (?, ?, ?) ON CONFLICT DO NOTHING');
  const selectOne = db.query<{ body: string }>(
    `SELECT body FROM agent_versions WHERE agent_id = ? AND version = coalesce(?, version)
     ORDER BY version DESC LIMIT 1`,
  );
  const selectLatest = db.query<{ body: string }>(
    'SELECT body, max(version) FROM agent_versions GROUP BY agent_id',
  );

  return {
    insert: (row) =>
      db.write(() => insert.run(row.agentId, row.version, JSON.stringify(row)) === 1, true),

    async find(agentId, version) {
      const row = selectOne.get(agentId, version ?? null);
      return row && JSON.parse(row.body);
    },

    listLatest: async () => selectLatest.all().map((row) => JSON.parse(row.body)),
  };
}
