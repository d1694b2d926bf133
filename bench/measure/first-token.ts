import type { TurnTiming } from '../conversation.ts';

export function firstTokenP50Ms(turns: TurnTiming[]): number {
  const sorted = turns.map(({ firstTokenMs }) => firstTokenMs).toSorted((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)] ?? Number.NaN;
}
