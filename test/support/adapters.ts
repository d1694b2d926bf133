import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { temporaryFolder } from './cleanup.ts';

export const EXAMPLE_ADAPTER = join(import.meta.dirname, '../../examples/adapter');
export const FAULTY_ADAPTER = join(import.meta.dirname, 'faulty-adapter.ts');

/** The example's manifest with some fields changed, in a file of its own. */
export function writeManifest(fields) {
  const example = JSON.parse(readFileSync(join(EXAMPLE_ADAPTER, 'manifest.json'), 'utf8'));
  const file = join(temporaryFolder(), 'manifest.json');
  const entry = join(EXAMPLE_ADAPTER, 'adapter.ts');
  writeFileSync(file, JSON.stringify({ ...example, entry, ...fields }));
  return file;
}

export const faultyManifest = () => writeManifest({ id: 'faulty', entry: FAULTY_ADAPTER });

/** A module outside the checkout, whose code can use the example's adapter as `example`. */
export function writeAdapter(code) {
  const file = join(temporaryFolder(), 'adapter.mjs');
  const example = pathToFileURL(join(EXAMPLE_ADAPTER, 'adapter.ts'));
  writeFileSync(file, `import { adapter as example } from '${example.href}';\n${code}\n`);
  return file;
}
