import { Socket } from 'node:net';
import type { EngineMessage } from '../contract/worker-protocol.ts';
import { loadAdapter } from '../harnesses/adapters.ts';
import { readLines, writeLine } from './channel.ts';
import { rehearse } from './rehearse.ts';
import { Worker } from './worker.ts';

const CHANNEL_FD = 3;

// The kernel closes the channel when the server dies, even by SIGKILL, so no worker outlives it.
const channel = new Socket({ fd: CHANNEL_FD });
channel.on('close', end).on('error', end);

const [harnessId = '', scratch = '', entry] = process.argv.slice(2);
const adapter = await loadAdapter(harnessId, entry);
await rehearse(adapter);

const worker = new Worker(adapter.openSession(scratch), (message) => writeLine(channel, message));
readLines(channel, (message) => worker.receive(message as EngineMessage), end);

/** The worker leads a process group, so this also ends whatever the harness started. */
function end(): void {
  process.kill(-process.pid, 'SIGKILL');
}
