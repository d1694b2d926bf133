import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { stackOf } from '../contract/errors.ts';
import { CLOSE_MS, type EngineMessage, type WorkerMessage } from '../contract/worker-protocol.ts';
import { loadAdapter } from '../harnesses/adapters.ts';
import { readLines, writeLine } from './channel.ts';
import { rehearse } from './rehearse.ts';
import { Worker } from './worker.ts';

const CHANNEL_FD = 3;

// The kernel closes the channel when the server dies, even by SIGKILL, so no worker outlives it.
const channel = new Socket({ fd: CHANNEL_FD });
const send = (message: WorkerMessage) => writeLine(channel, message);
let worker: Worker | undefined;
channel.on('close', end).on('error', killGroup);

try {
  const [harnessId = '', scratch = '', entry] = process.argv.slice(2);
  const adapter = await loadAdapter(harnessId, entry);
  await rehearse(adapter);
  worker = new Worker(adapter.openSession(scratch), send);
} catch (error) {
  send({ type: 'broken', error: stackOf(error) });
}
readLines(channel, (message) => worker?.receive(message as EngineMessage), killGroup);

function end(): void {
  void Promise.race([worker?.close(), sleep(CLOSE_MS)]).then(killGroup);
}

/** The worker leads a process group, so this also ends whatever the harness started. */
function killGroup(): void {
  process.kill(-process.pid, 'SIGKILL');
}
