import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

test("opening a model loads no provider's SDK", () => {
  const index = new URL('../../src/models/providers/index.ts', import.meta.url);
  const program = `
    import { registerHooks } from 'node:module';
    registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
    const { createProviders } = await import(${JSON.stringify(index)});
    for (const provider of createProviders({}).values()) provider.open('model', 1000);`;
  const loaded = execFileSync(process.execPath, ['--input-type=module', '-e', program], {
    env: {},
    encoding: 'utf8',
  });
  expect(loaded).toContain('providers/bedrock.ts');
  expect(loaded).not.toMatch(/@ai-sdk\/(?!provider\/)|@aws-sdk|@smithy|google-auth/);
});
