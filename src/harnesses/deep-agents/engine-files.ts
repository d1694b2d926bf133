import { BaseStore, type Item, type Operation, type OperationResults } from '@langchain/langgraph';
import { StoreBackend, type WriteResult } from 'deepagents';
import type { AskEngine } from '../../contract/adapter.ts';

const NAMESPACE = ['files'];

/** The backend of Deep Agents' file tools. The engine decides which conversation's files these are. */
export class EngineFiles extends StoreBackend {
  readonly #ask: AskEngine;

  constructor(ask: AskEngine) {
    super({ store: new EngineStore(ask), namespace: NAMESPACE });
    this.#ask = ask;
  }

  /** Never overwrites, so a model that has forgotten a file cannot wipe it out. */
  override async write(path: string, content: string): Promise<WriteResult> {
    if ((await this.#ask({ method: 'files.read', path })) !== null) {
      return {
        error: `Cannot write to ${path} because it already exists. Read it and use edit_file, or write to a new path.`,
      };
    }
    await this.#ask({ method: 'files.write', path, content });
    return { path, filesUpdate: null };
  }
}

class EngineStore extends BaseStore {
  readonly #ask: AskEngine;

  constructor(ask: AskEngine) {
    super();
    this.#ask = ask;
  }

  async batch<Operations extends Operation[]>(operations: Operations) {
    const results = await Promise.all(operations.map((operation) => this.#perform(operation)));
    return results as OperationResults<Operations>;
  }

  async #perform(operation: Operation): Promise<unknown> {
    if ('value' in operation) {
      const content = String(operation.value?.content);
      return this.#ask({ method: 'files.write', path: operation.key, content });
    }
    if ('key' in operation) return this.#read(operation.key);

    const { offset = 0, limit = Infinity } = operation;
    const page = (await this.#ask({ method: 'files.list' })).slice(offset, offset + limit);
    const items = await Promise.all(page.map(({ path }) => this.#read(path)));
    return items.filter((item) => item !== null);
  }

  async #read(path: string): Promise<Item | null> {
    const content = await this.#ask({ method: 'files.read', path });
    if (content === null) return null;
    // The engine's files are all text, whatever their names suggest, and carry no dates.
    const value = { content, mimeType: 'text/plain', created_at: '', modified_at: '' };
    const date = new Date(0);
    return { namespace: NAMESPACE, key: path, value, createdAt: date, updatedAt: date };
  }
}
