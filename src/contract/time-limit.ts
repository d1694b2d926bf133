import { createContext, Script } from 'node:vm';

const LIMIT_MS = 250;
const script = new Script('work()');
let context: object | undefined;

/** For a glob or a template, where a few characters can ask for hours of work. It throws at the limit. */
export function withinTimeLimit<Result>(work: () => Result): Result {
  context ??= createContext();
  return script.runInContext(Object.assign(context, { work }), { timeout: LIMIT_MS });
}
