import { z } from 'zod';
import { define } from './define.ts';

export const currentDatetime = define({
  name: 'current_datetime',
  description: 'Tells the current date and time.',
  input: {
    timezone_name: z.string().default('UTC').describe('An IANA name, such as Europe/Paris'),
    format: z.enum(['iso', 'human', 'unix']).catch('iso'),
  },
  settings: {},
  run: ({ timezone_name, format }) => formatTime(new Date(), timezone_name, format),
});

/** An unknown zone is an error: the model would take the time in UTC for the one that it asked for. */
export function formatTime(time: Date, timeZone: string, format: 'iso' | 'human' | 'unix'): string {
  if (format === 'unix') return String(Math.floor(time.getTime() / 1000));
  const spell = (locale: string, options: Intl.DateTimeFormatOptions) =>
    time.toLocaleString(locale, { ...options, timeZone });

  if (format === 'iso') {
    const offset = /[+-]\d\d:\d\d/.exec(spell('en-US', { timeZoneName: 'longOffset' }))?.[0];
    // Swedish is the locale that writes a date and time in ISO's order.
    return spell('sv-SE', {}).replace(' ', 'T') + (offset ?? '+00:00');
  }
  const day = spell('en-US', { weekday: 'long', year: 'numeric', month: 'long', day: '2-digit' });
  const clock = { hour: '2-digit', minute: '2-digit', second: '2-digit' } as const;
  return `${day} at ${spell('en-US', { ...clock, timeZoneName: 'short' })}`;
}
