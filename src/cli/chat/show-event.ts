import type { EventDraft } from '../../contract/events.ts';
import type { Terminal } from './terminal.ts';

const PREVIEW_CHARS = 160;

export function showEvent(
  terminal: Terminal,
  { event_type, data, namespace = [] }: EventDraft,
): void {
  const indent = '  '.repeat(namespace.length);
  switch (event_type) {
    case 'content.delta':
    case 'reasoning.delta':
      // Subagents write at the same time, and each one's answer is shown as its call's result.
      if (indent) return;
      return terminal.write(data.text, event_type === 'content.delta' ? undefined : 'dim');
    case 'tool.started':
      // A call that a person has answered was shown with the question.
      if (data.decision) return;
      return terminal.line(
        `${indent}→ ${data.tool_name} ${preview(JSON.stringify(data.arguments))}`,
        'magenta',
      );
    case 'tool.completed':
      return terminal.line(
        `${indent}← ${preview(data.result)}`,
        data.outcome === 'success' ? 'dim' : 'red',
      );
    case 'warning':
      return terminal.line(data.message, 'yellow');
    case 'step.abandoned':
      return terminal.line('That answer was cut off. Starting it again.', 'yellow');
    case 'run.failed':
      return terminal.line(`${data.message} (${data.code})`, 'red');
    case 'run.cancelled':
      return terminal.line('Stopped.', 'yellow');
    default:
  }
}

function preview(text: string): string {
  const flat = text.replaceAll(/\s+/g, ' ');
  return flat.length > PREVIEW_CHARS ? `${flat.slice(0, PREVIEW_CHARS)}…` : flat;
}
