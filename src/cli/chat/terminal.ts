import { createInterface, type Key } from 'node:readline';
import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

/** Control and direction characters, with which a model or a tool could redraw an approval. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const MARK_PASTES = '\u001b[?2004h';
const STOP_MARKING_PASTES = '\u001b[?2004l';

export class EndOfInput extends Error {}

/** Line-based input and output that work the same at a keyboard and in a pipe. */
export class Terminal {
  /** Called on Ctrl-C. Without it, Ctrl-C drops what has been typed, or else ends the input. */
  onInterrupt: (() => void) | undefined;
  readonly #readline = createInterface({ input: process.stdin, output: process.stdout });
  readonly #typedAhead: string[] = [];
  /** The whole lines of a paste, which wait for Enter and then go as one message. */
  #pasted: string[] = [];
  #pasting = false;
  #onInput: (() => void) | undefined;
  #closed = false;
  #midLine = false;
  #lastStyle: Style | undefined;

  constructor() {
    process.on('SIGINT', () => this.#interrupt());
    this.#readline.on('SIGINT', () => this.#interrupt());
    this.#readline.on('line', (line) => this.#takeLine(line));
    this.#readline.on('close', () => {
      this.#closed = true;
      this.#onInput?.();
    });
    if (this.#atKeyboard) this.#watchPastes();
  }

  /** Adds to the current line, unless that is in another style. */
  write(text: string, style?: Style): void {
    const lineBreak = this.#midLine && style !== this.#lastStyle ? '\n' : '';
    const safe = text.replaceAll('\r\n', '\n').replaceAll(UNPRINTABLE, '\ufffd');
    process.stdout.write(lineBreak + (style ? styleText(style, safe) : safe));
    this.#midLine = !safe.endsWith('\n');
    this.#lastStyle = style;
  }

  line(text: string, style?: Style): void {
    this.#endLine();
    this.write(`${text}\n`, style);
  }

  /** What was typed at a keyboard before a question appeared is no answer to it. */
  discardTypedAhead(): void {
    if (!this.#atKeyboard) return;
    this.#typedAhead.length = 0;
    this.#pasted = [];
    if (this.#readline.line === '') return;
    this.#readline.write(null, { ctrl: true, name: 'e' });
    this.#readline.write(null, { ctrl: true, name: 'u' });
  }

  /** Throws `EndOfInput` on `/exit` or when there is no more. `prefill` is offered for editing. */
  async ask(prompt: string, prefill = ''): Promise<string> {
    this.#endLine();
    const prompted = this.#atKeyboard && this.#typedAhead.length === 0;
    if (prompted) {
      this.#readline.setPrompt(styleText('cyan', prompt));
      this.#readline.prompt(true);
      this.#pasting = true;
      this.#readline.write(prefill);
      this.#pasting = false;
    }
    while (this.#typedAhead.length === 0 && !this.#closed) {
      await new Promise<void>((resolve) => (this.#onInput = resolve));
    }
    const answer = this.#typedAhead.shift()?.trim();
    this.#midLine = prompted && answer === undefined;
    if (answer === undefined || answer === '/exit') throw new EndOfInput();
    if (!prompted) this.line(prompt + answer);
    return answer;
  }

  close(): void {
    this.#readline.close();
  }

  get #atKeyboard(): boolean {
    return process.stdin.isTTY && this.#readline.terminal && !this.#closed;
  }

  #endLine(): void {
    if (this.#midLine) process.stdout.write('\n');
    this.#midLine = false;
  }

  #watchPastes(): void {
    process.stdout.write(MARK_PASTES);
    process.on('exit', () => process.stdout.write(STOP_MARKING_PASTES));
    process.stdin.on('keypress', (_text, key: Key) => {
      if (key.name?.startsWith('paste-')) this.#pasting = key.name === 'paste-start';
    });
  }

  #takeLine(line: string): void {
    this.#pasted.push(line);
    if (this.#pasting) return;
    this.#typedAhead.push(this.#pasted.splice(0).join('\n'));
    this.#onInput?.();
  }

  #interrupt(): void {
    const wasTyping = Boolean(this.#readline.line) || this.#pasted.length > 0;
    this.discardTypedAhead();
    if (this.onInterrupt) this.onInterrupt();
    else if (!wasTyping) this.close();
  }
}
