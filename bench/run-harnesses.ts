// Usage: node bench/run-harnesses.ts [--harnesses a,b] [--profile DIR]
// The report goes to standard output and progress to standard error. Needs Linux, for /proc.

import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { exitOnSignals, measureEach, select } from './command-line.ts';
import { listHarnesses } from './harnesses/list-harnesses.ts';
import { measureRow } from './harnesses/measure-row.ts';
import { formatHarnessReport } from './harnesses/report.ts';
import { rowsFor } from './harnesses/rows.ts';
import { startAgentCore, startModel } from './stand-ins.ts';

const { values: options } = parseArgs({
  options: {
    harnesses: { type: 'string' },
    profile: { type: 'string' },
  },
});

exitOnSignals();

await using model = await startModel();
await using agentCore = await startAgentCore();
const launchOptions = {
  modelUrl: `${model.url}/v1`,
  profileDir: options.profile && resolve(options.profile),
};

const harnesses = select(listHarnesses(model.url, agentCore.address), options.harnesses);
const results = await measureEach(harnesses.flatMap(rowsFor), (row) =>
  measureRow(row, launchOptions),
);
if (results.length > 0) {
  console.log(formatHarnessReport(results));
}
