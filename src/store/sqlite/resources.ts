import type { ResourceOwner, ResourceStore } from '../store.ts';
import type { Database } from './database.ts';

export function sqliteResources(db: Database): ResourceStore {
  const selectAll = db.query<ResourceOwner>(
    'SELECT harness_id AS harnessId, agent_id AS agentId FROM provider_resources',
  );
  const selectOne = db.query<{ body: string }>(
    'SELECT body FROM provider_resources WHERE harness_id = ? AND agent_id = ?',
  );
  const upsert = db.query('INSERT OR REPLACE INTO provider_resources VALUES (?, ?, ?)');
  const remove = db.query('DELETE FROM provider_resources WHERE harness_id = ? AND agent_id = ?');

  return {
    listOwners: async () => selectAll.all(),

    async read({ harnessId, agentId }) {
      const row = selectOne.get(harnessId, agentId);
      return row && JSON.parse(row.body);
    },

    async write({ harnessId, agentId }, record) {
      const change = () =>
        record === undefined
          ? remove.run(harnessId, agentId)
          : upsert.run(harnessId, agentId, JSON.stringify(record));
      await db.write(change, true);
    },
  };
}
