import { join } from 'node:path';
import { startServer } from '@langchain/langgraph-api/server';

await startServer({
  host: '127.0.0.1',
  port: Number(process.env.PORT),
  // A worker carries one run at a time, and the paced workload has 50 at once.
  nWorkers: 50,
  cwd: process.cwd(),
  graphs: { bench: `${join(import.meta.dirname, 'langgraph-agent.ts')}:agent` },
});
