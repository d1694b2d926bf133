import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Whatever is put on it ends with the test. */
export function testStack() {
  const stack = new AsyncDisposableStack();
  onTestFinished(() => stack.disposeAsync());
  return stack;
}

export const untilTestEnds = async (starting) => testStack().use(await starting);

export function temporaryFolder() {
  return testStack().use(mkdtempDisposableSync(join(tmpdir(), 'harness-engine-test-'))).path;
}
