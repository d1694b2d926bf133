import { NOTHING, type Spend } from '../../contract/budgets.ts';
import type { SpendingStore } from '../store.ts';
import type { Database } from './database.ts';

export function sqliteSpending(db: Database): SpendingStore {
  const select = db.query<Spend>(
    'SELECT tokens, cost, seconds FROM daily_spending WHERE agent_id = ? AND day = ?',
  );
  const add = db.query(
    `INSERT INTO daily_spending VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
       tokens = tokens + excluded.tokens, cost = cost + excluded.cost, seconds = seconds + excluded.seconds`,
  );

  return {
    read: async (agentId, day) => select.get(agentId, day) ?? NOTHING,

    async add(agentId, day, { tokens, cost, seconds }) {
      await db.write(() => add.run(agentId, day, tokens, cost, seconds), false);
    },
  };
}
