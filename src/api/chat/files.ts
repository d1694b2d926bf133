import { Hono } from 'hono';
import { z } from 'zod';
import { EngineError } from '../../contract/errors.ts';
import { ConversationFiles } from '../../files/conversation-files.ts';
import { accessDenied } from '../../runs/admission.ts';
import { SHARED_FILES, SHARED_SCOPE } from '../../runs/scopes.ts';
import type { FileNamespace } from '../../store/store.ts';
import type { ApiContext, ApiEnv, ApiServices } from '../context.ts';
import { readBody, readQuery } from '../request.ts';

const part = z.string().max(256);
const namespaceSchema = z.tuple([part, part, part]);
const writeSchema = z.object({
  fs_namespace: namespaceSchema,
  path: z.string(),
  content: z.string(),
});
const namespaceQuery = z.object({ fs_namespace: z.string() });
const pathQuery = z.object({ path: z.string() });

export function fileRoutes({ runs, store }: ApiServices): Hono<ApiEnv> {
  /** A signed-in person reaches only the files of a conversation that they own. */
  async function open(c: ApiContext, namespace: FileNamespace): Promise<ConversationFiles> {
    const { caller } = c.var;
    const [agentId, conversationId, kind] = namespace;
    if (kind !== SHARED_FILES && !caller.admin) throw accessDenied();
    if (!caller.vouched) {
      const { owner } = await runs.conversation(
        { scope: SHARED_SCOPE, agentId, conversationId },
        caller,
      );
      if (owner !== caller.subject) throw accessDenied();
    }
    return new ConversationFiles(store.files, namespace);
  }

  async function openFromQuery(c: ApiContext) {
    const fs_namespace = parseNamespace(readQuery(c, namespaceQuery).fs_namespace);
    return { fs_namespace, files: await open(c, fs_namespace) };
  }

  return new Hono<ApiEnv>()
    .get('/list', async (c) => {
      const { fs_namespace, files } = await openFromQuery(c);
      return c.json({ fs_namespace, files: await files.list() });
    })

    .get('/content', async (c) => {
      const { fs_namespace, files } = await openFromQuery(c);
      const { path } = readQuery(c, pathQuery);
      const content = await files.read(path);
      if (content === undefined) throw fileNotFound();
      return c.json({ fs_namespace, path, content });
    })

    .put('/content', async (c) => {
      const { fs_namespace, path, content } = await readBody(c, writeSchema);
      await (await open(c, fs_namespace)).write(path, content);
      return c.json(envelope({ path }));
    })

    .delete('/content', async (c) => {
      const { files } = await openFromQuery(c);
      const { path } = readQuery(c, pathQuery);
      if (!(await files.remove(path))) throw fileNotFound();
      return c.json(envelope({ deleted: path }));
    })

    .delete('/namespace', async (c) => {
      const { fs_namespace, files } = await openFromQuery(c);
      return c.json(envelope({ namespace: fs_namespace, deleted_count: await files.removeAll() }));
    });
}

function parseNamespace(json: string): FileNamespace {
  try {
    return namespaceSchema.parse(JSON.parse(json));
  } catch (error) {
    const expected =
      error instanceof SyntaxError ? 'a valid JSON array' : 'an array of exactly 3 strings';
    throw new EngineError('file_refused', `fs_namespace must be ${expected}`);
  }
}

function envelope(data: object) {
  return { success: true, data, error: null };
}

function fileNotFound(): EngineError {
  return new EngineError('file_not_found', 'File not found');
}
