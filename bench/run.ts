// Usage: node bench/run.ts [--systems a,b] [--workloads a,b] [--profile DIR]
// The report goes to standard output and progress to standard error. Needs Linux, for /proc.

import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { exitOnSignals, measureEach, select } from './command-line.ts';
import { measureSystem } from './measure/measure-system.ts';
import { formatReport } from './report.ts';
import { startModel } from './stand-ins.ts';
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

exitOnSignals();

await using model = await startModel();
const launchOptions = {
  modelUrl: `${model.url}/v1`,
  profileDir: options.profile && resolve(options.profile),
};

const results = await measureEach(systems, (system) =>
  measureSystem(system, workloads, launchOptions),
);
if (results.length > 0) {
  const workloadNames = workloads.map(({ name }) => name);
  console.log(formatReport(results, workloadNames));
}
