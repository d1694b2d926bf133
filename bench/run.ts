// Usage: node bench/run.ts [--systems a,b] [--workloads a,b] [--profile DIR]
// The report goes to standard output and progress to standard error. Needs Linux, for /proc.

import { constants } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { measureSystem, type SystemResult } from './measure/measure-system.ts';
import { formatReport } from './report.ts';
import { startServer } from './start-server.ts';
import { engine } from './systems/engine.ts';
import { langgraph } from './systems/langgraph.ts';
import { mastra } from './systems/mastra.ts';
import { WORKLOADS } from './workloads.ts';

const SYSTEMS = [langgraph, mastra, engine('in_process'), engine('process')];

const { values: options } = parseArgs({
  options: {
    systems: { type: 'string' },
    workloads: { type: 'string' },
    profile: { type: 'string' },
  },
});
const systems = select(SYSTEMS, options.systems);
const workloads = select(WORKLOADS, options.workloads);

// Dying of the signal would skip the exit handlers that stop the servers.
for (const signal of ['SIGINT', 'SIGTERM'] as const) {
  process.once(signal, () => process.exit(128 + constants.signals[signal]));
}

await using model = await startServer(({ port }) => ({
  nodeArgs: [join(import.meta.dirname, 'model/server.ts')],
  env: { PORT: String(port) },
  readyPath: '/ready',
}));
const launchOptions = {
  modelUrl: `${model.url}/v1`,
  profileDir: options.profile && resolve(options.profile),
};

const results: SystemResult[] = [];
for (const system of systems) {
  try {
    results.push(await measureSystem(system, workloads, launchOptions));
  } catch (error) {
    // The run has failed, but the other systems' figures take minutes and are still good.
    console.error(error);
    process.exitCode = 1;
  }
}

if (results.length > 0) {
  const workloadNames = workloads.map(({ name }) => name);
  console.log(formatReport(results, workloadNames));
}

/** Keeps the choices named in a comma-separated list, or all of them if there is no list. */
function select<T extends { name: string }>(choices: T[], list: string | undefined): T[] {
  const known = choices.map(({ name }) => name);
  const wanted = list?.split(',') ?? known;

  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    console.error(`Unknown name "${unknown}". Choose from: ${known.join(', ')}.`);
    process.exit(2);
  }
  return choices.filter(({ name }) => wanted.includes(name));
}
