// The only code that must run on an old Node. It finds Node 24 and hands over to it.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { constants, homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const MAJOR = 24;
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'harness-engine');

const SOURCES = [
  {
    name: 'conda-forge',
    binary: 'bin/node',
    command: (folder) => [
      'micromamba',
      'create',
      '-qy',
      '-p',
      folder,
      '--override-channels',
      '-c',
      'conda-forge',
      `nodejs=${MAJOR}`,
    ],
  },
  {
    name: 'npm',
    binary: 'node_modules/node/bin/node',
    command: (folder) => [
      'npm',
      'install',
      '--silent',
      '--no-save',
      '--ignore-scripts=false',
      '--prefix',
      folder,
      `node@${MAJOR}`,
    ],
  },
];

/** Runs `main` here if this Node will do, and otherwise runs the same command again on one that will. */
export async function launch(main) {
  if (process.env.npm_lifecycle_script?.startsWith('exec node bin/harness-engine.js')) {
    dieWithParent();
  }
  if (Number.parseInt(process.versions.node, 10) < MAJOR) {
    return relaunch(cachedNode() ?? fetchNode());
  }

  if (process.env.HARNESS_ENGINE_RELAUNCHED) {
    delete process.env.HARNESS_ENGINE_RELAUNCHED;
    process.on('disconnect', die);
    process.channel.unref();
  }
  await main();
}

/** npm and the launcher only go first when they are killed, and such a kill is meant for us. */
function die() {
  process.kill(process.pid, 'SIGKILL');
}

function dieWithParent() {
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || die(), 200).unref();
}

function folderOf(source) {
  return join(CACHE, `node-${MAJOR}-${source.name}`);
}

function cachedNode() {
  return SOURCES.map((source) => join(folderOf(source), source.binary)).find(existsSync);
}

function fetchNode() {
  mkdirSync(CACHE, { recursive: true });
  for (const source of SOURCES) {
    // Installed aside and then moved, so that a cut-off or parallel install is never used.
    const staging = mkdtempSync(join(CACHE, 'installing-'));
    const folder = join(staging, 'node');
    const [command, ...args] = source.command(folder);
    spawnSync(command, args, { stdio: ['ignore', 'ignore', 'inherit'] });
    const works = spawnSync(join(folder, source.binary), ['--version']).status === 0;
    if (works && !cachedNode()) renameSync(folder, folderOf(source));
    rmSync(staging, { recursive: true, force: true });
    if (works) return cachedNode();
  }
  console.error(
    `Node ${MAJOR} or newer is needed, and it could not be fetched. Install it and try again.`,
  );
  return process.exit(1);
}

function relaunch(node) {
  console.error(
    `Node ${process.versions.node} is too old, so this runs on Node ${MAJOR} from ${CACHE}.`,
  );
  // So that `node` means the new one for npm scripts and for the commands of MCP servers.
  const PATH = [dirname(node), process.env.PATH].join(delimiter);
  const child = spawn(node, [...process.execArgv, ...process.argv.slice(1)], {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, PATH, HARNESS_ENGINE_RELAUNCHED: '1' },
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => child.kill(signal));
  }
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}
