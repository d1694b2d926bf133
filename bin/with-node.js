// Runs a command of an npm script with a recent enough Node first on PATH.
import { spawnSync } from 'node:child_process';
import { launch } from './launcher.js';

await launch(() => {
  const [command, ...args] = process.argv.slice(2);
  process.exit(spawnSync(command, args, { stdio: 'inherit' }).status ?? 1);
});
