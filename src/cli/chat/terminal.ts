import { createInterface } from 'node:readline';
import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

/** Control and direction characters, with which a model or a tool could redraw an approval. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Line-based input and output that work the same at a keyboard and in a pipe. */
export class Terminal {
  /** Called on Ctrl-C. Without it, Ctrl-C ends the input. */
  onInterrupt: (() => void) | undefined;
  readonly #readline = createInterface({ input: process.stdin, output: process.stdout });
  readonly #typedAhead: string[] = [];
  #onInput: (() => void) | undefined;
  #closed = false;
  #midLine = false;

  constructor() {
    const interrupt = () => (this.onInterrupt ? this.onInterrupt() : this.close());
    process.on('SIGINT', interrupt);
    this.#readline.on('SIGINT', interrupt);
    this.#readline.on('line', (line) => {
      this.#typedAhead.push(line);
      this.#onInput?.();
    });
    this.#readline.on('close', () => {
      this.#closed = true;
      this.#onInput?.();
    });
  }

  /** Adds to the current line. */
  write(text: string, style?: Style): void {
    const safe = text.replaceAll('\r\n', '\n').replaceAll(UNPRINTABLE, '\ufffd');
    process.stdout.write(style ? styleText(style, safe) : safe);
    this.#midLine = !safe.endsWith('\n');
  }

  line(text: string, style?: Style): void {
    this.write(`${this.#midLine ? '\n' : ''}${text}\n`, style);
  }

  /** What was typed at a keyboard before a question appeared is no answer to it. */
  discardTypedAhead(): void {
    if (process.stdin.isTTY) this.#typedAhead.length = 0;
  }

  /** Throws `EndOfInput` when there is no more. `prefill` is offered for editing at a keyboard. */
  async ask(prompt: string, prefill = ''): Promise<string> {
    if (this.#midLine) this.write('\n');
    const interactive = process.stdin.isTTY && !this.#closed;
    if (interactive) {
      this.#readline.setPrompt(styleText('cyan', prompt));
      this.#readline.prompt();
      this.#readline.write(prefill);
    }
    while (this.#typedAhead.length === 0 && !this.#closed) {
      await new Promise<void>((resolve) => (this.#onInput = resolve));
    }
    const answer = this.#typedAhead.shift();
    if (answer === undefined) throw new EndOfInput();
    if (!interactive) this.line(prompt + answer);
    return answer.trim();
  }

  close(): void {
    this.#readline.close();
  }
}

export class EndOfInput extends Error {}
