import { hash } from 'node:crypto';

const LONGEST = 64;

/** A name that every provider accepts. One that is refused would fail each later turn as well. */
export function portableToolName(name: string): string {
  // Gemini refuses a name that starts with a digit or a hyphen.
  const plain = name.replaceAll(/[^\w-]/g, '_').replace(/^[\d-]/, '_$&') || 'unnamed';
  if (plain.length <= LONGEST) return plain;
  const suffix = `_${hash('sha256', name).slice(0, 8)}`;
  return plain.slice(0, LONGEST - suffix.length) + suffix;
}
