import { EngineError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import type { FileNamespace, FileStore } from '../store/store.ts';

/** The files of one namespace, held to its limits. Paths are virtual and never touch a disk. */
export class ConversationFiles {
  readonly #store: FileStore;
  readonly #namespace: FileNamespace;
  #lastWork: Promise<unknown> = Promise.resolve();

  constructor(store: FileStore, namespace: FileNamespace) {
    this.#store = store;
    this.#namespace = namespace;
  }

  /** Waits for earlier work, so that two tools that read and then write cannot lose an edit. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#lastWork.then(work);
    this.#lastWork = result.catch(() => {});
    return result;
  }

  list(): Promise<string[]> {
    return this.#store.list(this.#namespace);
  }

  async read(path: string): Promise<string | undefined> {
    return this.#store.read(this.#namespace, normalize(path));
  }

  async write(path: string, content: string): Promise<void> {
    const target = normalize(path);
    if (content.length > LIMITS.fileChars) {
      throw new EngineError('file_refused', `A file holds at most ${LIMITS.fileChars} characters.`);
    }
    const others = (await this.list()).filter((other) => other !== target);
    if (others.length >= LIMITS.filesPerNamespace) {
      throw new EngineError(
        'file_refused',
        `A conversation holds at most ${LIMITS.filesPerNamespace} files.`,
      );
    }
    await this.#store.write(this.#namespace, target, content);
  }

  async remove(path: string): Promise<boolean> {
    return (await this.#store.remove(this.#namespace, normalize(path))) > 0;
  }

  removeAll(): Promise<number> {
    return this.#store.remove(this.#namespace);
  }
}

/** `a.txt`, `./a.txt` and `/a.txt` are one file. Paths that suggest a real disk are refused. */
function normalize(path: string): string {
  if (path.length > LIMITS.pathChars) {
    throw new EngineError('file_refused', `A path holds at most ${LIMITS.pathChars} characters.`);
  }
  const segments = path.split('/').filter((segment) => segment !== '' && segment !== '.');
  if (segments.length === 0 || segments.includes('..') || /^(~|[A-Za-z]:)/.test(path)) {
    throw new EngineError('file_refused', `'${path}' is not a valid path. Use one like /notes.md.`);
  }
  return `/${segments.join('/')}`;
}
