import type { FileStore } from '../store.ts';
import type { Database } from './database.ts';

export function sqliteFiles(db: Database): FileStore {
  const selectAll = db.query<{ path: string }>(
    'SELECT path FROM files WHERE namespace = ? ORDER BY path',
  );
  const selectOne = db.query<{ content: string }>(
    'SELECT content FROM files WHERE namespace = ? AND path = ?',
  );
  const upsert = db.query('INSERT OR REPLACE INTO files VALUES (?, ?, ?)');
  const remove = db.query('DELETE FROM files WHERE namespace = ? AND path = coalesce(?, path)');

  return {
    list: async (namespace) => selectAll.all(JSON.stringify(namespace)).map((row) => row.path),
    read: async (namespace, path) => selectOne.get(JSON.stringify(namespace), path)?.content,

    async write(namespace, path, content) {
      await db.write(() => upsert.run(JSON.stringify(namespace), path, content), true);
    },

    remove: (namespace, path) =>
      db.write(() => remove.run(JSON.stringify(namespace), path ?? null), true),
  };
}
