import { Socket } from 'node:net';
import type { EngineMessage } from '../contract/worker-protocol.ts';
import { loadAdapter } from '../harnesses/adapters.ts';
import { readLines, writeLine } from './channel.ts';
import { rehearse } from './rehearse.ts';
import { Worker } from './worker.ts';

const CHANNEL_FD = 3;

// The kernel closes the channel when the server dies, even by SIGKILL, so no worker outlives it.
const channel = new Socket({ fd: CHANNEL_FD });
channel.on('close', () => process.exit(0)).on('error', () => process.exit(1));

const adapter = await loadAdapter(process.argv[2] ?? '');
await rehearse(adapter);

const worker = new Worker(adapter, (message) => writeLine(channel, message));
readLines(
  channel,
  (message) => worker.receive(message as EngineMessage),
  () => process.exit(1),
);
