import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { say, systemPromptOf } from '../../src/conformance/rig/script.ts';
import { readSkillFolders } from '../../src/skills/folders.ts';
import { passesGate } from '../../src/skills/skill.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { startEngine } from '../support/engine.ts';

const skillText = (description) =>
  `---\nname: triage\ndescription: ${description}\n---\nStart with severity.\n`;

function folderWith(files, root = temporaryFolder()) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

test("a folder's skills reach an agent, and an edit reaches a conversation that has begun", async () => {
  const path = folderWith({ 'triage/SKILL.md': skillText('Sort bugs') });
  const engine = await startEngine({
    agent: { skills: ['triage'] },
    config: { skill_folders: [{ path }] },
    script: () => say('Ok'),
  });
  const prompt = async () => {
    await engine.turn('Hi');
    return systemPromptOf(engine.model.requests.at(-1));
  };
  expect(await prompt()).toContain('- triage: Sort bugs (/skills/agent-skills/triage/SKILL.md)');

  folderWith({ 'triage/SKILL.md': skillText('Sort anything') }, path);
  await expect.poll(prompt, { interval: 200 }).toContain('Sort anything');
});

test('a skill saved on Windows reads the same', () => {
  const text = skillText('>\n  Sort bugs');
  const [plain, windows] = [text, `\ufeff${text.replaceAll('\n', '\r\n')}`].map(
    (content) => readSkillFolders(folderWith({ 'SKILL.md': content })).skills,
  );
  expect(plain).toMatchObject([{ id: 'triage', description: 'Sort bugs' }]);
  expect(windows).toEqual(plain);
});

test.each([
  ['Use when: the user asks', 'Use when: the user asks'],
  ['Post to #general\n  when asked\nargument-hint: [a] [b]', 'Post to #general when asked'],
  ['"Quoted: \\"text\\""', 'Quoted: "text"'],
])(
  'a description written as %j is kept whole, also through a linked folder',
  (written, description) => {
    const root = temporaryFolder();
    symlinkSync(folderWith({ 'SKILL.md': skillText(written) }), join(root, 'linked'));
    expect(readSkillFolders(root).skills).toMatchObject([{ description }]);
  },
);

test('a gate that is misspelt is refused', () => {
  expect(() => passesGate({}, { SKILL_SCANNER_GATE: 'stict' })).toThrow('must be strict');
});

test('what links out of a skill, is hidden or is no text is left out, and a bad skill spares the rest', () => {
  const root = folderWith({
    'outside.txt': 'private',
    'triage/SKILL.md': skillText('Sort bugs'),
    'triage/ref/a.md': 'kept',
    'triage/.env': 'private',
    'triage/logo.png': Buffer.from([0x89, 0xff]),
    'bare/SKILL.md': 'No front matter',
    'lower/skill.md': skillText('Sort bugs'),
  });
  symlinkSync('../outside.txt', join(root, 'triage/link.txt'));
  const { skills, warnings } = readSkillFolders(root);

  expect(skills.map(({ files }) => [...files.keys()])).toEqual([['SKILL.md', 'ref/a.md']]);
  expect(warnings).toEqual(
    [
      /bare.*between two --- lines/,
      /lower.*no such file/,
      /link\.txt.*links out/,
      /logo\.png.*utf-8/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test.each([
  [{}, 'unscanned', false, true],
  [{}, 'flagged', false, false],
  [{}, 'flagged', true, true],
  [{ ADMIN_SCAN_OVERRIDE_ENABLED: 'off' }, 'flagged', true, false],
  [{ SKILL_SCANNER_GATE: 'strict' }, 'unscanned', true, false],
  [{ SKILL_SCANNER_GATE: 'strict' }, 'passed', false, true],
])(
  'with %j, a skill that is %s (override: %s) loads: %s',
  (env, scan_status, scan_override, loads) => {
    expect(passesGate({ scan_status, scan_override }, env)).toBe(loads);
  },
);
