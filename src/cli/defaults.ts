const host = '127.0.0.1';
const port = 8001;

export const DEFAULTS = { host, port, url: `http://${host}:${port}`, dataDir: '.harness-engine' };
