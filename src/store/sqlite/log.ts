import { EngineError } from '../../contract/errors.ts';
import type { AppendHints, BindingAddress, LogEntry, LogStore } from '../store.ts';
import type { Database } from './database.ts';

interface EntryRow {
  position: number;
  runId: string | null;
  at: number;
  lastSequence: number;
  items: string;
}

const ENTRY = 'position, run_id AS runId, at, last_sequence AS lastSequence';
const ADDRESS =
  'binding_id AS bindingId, scope, agent_id AS agentId, conversation_id AS conversationId';
/** Log rows name their binding by a small number, which keeps the hot index narrow. */
const NUMBER = '(SELECT number FROM bindings WHERE binding_id = ?)';

export function sqliteLog<Fact, Event>(db: Database): LogStore<Fact, Event> {
  const insertBinding = db.query(
    `INSERT INTO bindings (binding_id, scope, conversation_id, agent_id, epoch)
     VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
  );
  const insertEntry = db.query(
    `INSERT INTO log VALUES (${NUMBER}, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
  );
  const insertRun = db.query(`INSERT INTO runs VALUES (?, ${NUMBER})`);
  const markBusy = db.query('UPDATE bindings SET busy = ? WHERE binding_id = ?');

  const selectHead = db.query<{ head: number | null }>(
    `SELECT max(position) AS head FROM log WHERE binding = ${NUMBER}`,
  );
  const selectFacts = db.query<EntryRow>(
    `SELECT ${ENTRY}, facts AS items FROM log
     WHERE binding = ${NUMBER} AND facts IS NOT NULL ORDER BY position`,
  );
  const selectEvents = db.query<EntryRow>(
    `SELECT ${ENTRY}, events AS items FROM log
     WHERE binding = ${NUMBER} AND position BETWEEN ? AND ?
       AND run_id = ? AND last_sequence > ? AND events IS NOT NULL
     ORDER BY position LIMIT ?`,
  );
  const selectLatest = db.query<BindingAddress>(
    `SELECT ${ADDRESS}, max(epoch) AS epoch FROM bindings
     WHERE scope = ? AND conversation_id = ? GROUP BY agent_id`,
  );
  const selectByRun = db.query<BindingAddress>(
    `SELECT ${ADDRESS}, epoch FROM runs JOIN bindings ON binding = number WHERE run_id = ?`,
  );
  const selectBusy = db.query<BindingAddress>(
    `SELECT ${ADDRESS}, epoch FROM bindings WHERE busy = 1`,
  );

  function insert(bindingId: string, entry: LogEntry<Fact, Event>, hints: AppendHints): boolean {
    if (hints.opensBinding) {
      const { scope, conversationId, agentId, epoch } = hints.opensBinding;
      insertBinding.run(bindingId, scope, conversationId, agentId, epoch);
    }
    const { position, runId, at, lastSequence, facts, events } = entry;
    const row = [position, runId, at, lastSequence, column(facts), column(events)];
    if (insertEntry.run(bindingId, ...row) === 0) return false;
    if (hints.opensRun) insertRun.run(runId, bindingId);
    if (hints.busy !== undefined) markBusy.run(Number(hints.busy), bindingId);
    return true;
  }

  return {
    async append(bindingId, entry, hints) {
      if (await db.write(() => insert(bindingId, entry, hints), hints.sync ?? false)) return;
      throw new EngineError('harness_session_conflict', 'The conversation has another owner now.');
    },

    async readFacts(bindingId) {
      const entries = selectFacts
        .all(bindingId)
        .map(({ items, ...entry }) => ({ ...entry, facts: JSON.parse(items), events: [] }));
      return { head: selectHead.get(bindingId)?.head ?? 0, entries };
    },

    async readEvents(bindingId, { from, to, runId, afterSequence, maxEntries }) {
      return selectEvents
        .all(bindingId, from, to, runId, afterSequence, maxEntries)
        .map(({ items, ...entry }) => ({ ...entry, facts: [], events: JSON.parse(items) }));
    },

    findBindings: async (scope, conversationId) => selectLatest.all(scope, conversationId),
    findRun: async (runId) => selectByRun.get(runId),
    findBusy: async () => selectBusy.all(),
  };
}

function column(items: unknown[]): string | null {
  return items.length === 0 ? null : JSON.stringify(items);
}
