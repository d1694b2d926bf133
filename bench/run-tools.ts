// Usage: node bench/run-tools.ts [--profile DIR]
// The report goes to standard output and progress to standard error. Needs Linux, for /proc.

import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { exitOnSignals, measureEach } from './command-line.ts';
import { formatSetup } from './markdown.ts';
import { startModel, startToolServers } from './stand-ins.ts';
import { compareCalls } from './tools/calls.ts';
import { formatTurns, measureTurns, SHAPES } from './tools/turns.ts';

const { profile } = parseArgs({ options: { profile: { type: 'string' } } }).values;

exitOnSignals();

await using model = await startModel();
await using tools = await startToolServers();
const options = { modelUrl: `${model.url}/v1`, profileDir: profile && resolve(profile) };

console.log(formatSetup([]));
console.log(`\n${await compareCalls(tools.url)}\n`);
console.log(
  formatTurns(await measureEach(SHAPES, (shape) => measureTurns(shape, tools.url, options))),
);
