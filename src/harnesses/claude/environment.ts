import type { FacadeAddress } from './facade.ts';
import { ASSUMED_WINDOW } from './wire.ts';

const NO_LIMIT = String(2 ** 31 - 1);

/** The program's whole environment. Nothing of the host's is in it. */
export function programEnvironment(home: string, facade: FacadeAddress): Record<string, string> {
  return {
    HOME: home,
    TMPDIR: home,
    CLAUDE_CONFIG_DIR: home,
    ANTHROPIC_BASE_URL: facade.url,
    ANTHROPIC_API_KEY: facade.key,

    // No keychain, CLAUDE.md, plugins, hooks, memory, reminders or telemetry.
    CLAUDE_CODE_SIMPLE: '1',
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_ATTRIBUTION_HEADER: '0',

    // Requests say whether they are a step or a summary.
    CLAUDE_CODE_GATEWAY_HINT_HEADERS: '1',
    CLAUDE_CODE_AUTO_COMPACT_WINDOW: String(ASSUMED_WINDOW),

    // Retries, time-outs and size limits are the engine's.
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
    CLAUDE_CODE_BLOCKING_LIMIT_OVERRIDE: NO_LIMIT,
    CLAUDE_ENABLE_STREAM_WATCHDOG: '0',
    API_FORCE_IDLE_TIMEOUT: '0',
    API_TIMEOUT_MS: NO_LIMIT,
    MAX_MCP_OUTPUT_TOKENS: NO_LIMIT,
  };
}
