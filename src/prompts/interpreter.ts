import { isDeepStrictEqual } from 'node:util';
import { LIMITS } from '../contract/limits.ts';
import { repr } from '../contract/python.ts';
import { FILTERS } from './filters.ts';
import { Interpreter, type Node, type Scope, toValue, type Value } from './jinja.ts';

const STATEMENTS = /^(StringLiteral|If|For|Set|Macro|Comment|Break|Continue|\w+Statement)$/;
const TEXT_FILTERS = /^(upper|lower|title|capitalize|trim|replace)$/;
const LIST_FILTERS = /^(first|last|join|list|map|reverse|sort|unique|(select|reject)attr)$/;

/** Marks what a template prints and what it loops over, which are where Python's rules differ. */
export function markUp(node: Node): void {
  for (const key of ['body', 'alternate', 'defaultBlock'] as const) {
    node[key] &&= node[key].map((child) => {
      markUp(child);
      return STATEMENTS.test(child.type) ? child : { type: 'Print', operand: child };
    });
  }
  const { iterable } = node;
  if (iterable?.type === 'SelectExpression') {
    iterable.lhs = { type: 'Items', operand: iterable.lhs };
  } else if (iterable) node.iterable = { type: 'Items', operand: iterable };
}

/** The library's interpreter, with Python's printing and its lenient undefined. */
export class PromptInterpreter extends Interpreter {
  override evaluate(node: Node | undefined, scope: Scope): Value {
    const result = this.#evaluate(node, scope);
    const { value } = result;
    if ((typeof value === 'string' || Array.isArray(value)) && value.length > LIMITS.promptChars) {
      throw new Error(`it makes more than ${LIMITS.promptChars} characters`);
    }
    return result;
  }

  #evaluate(node: Node | undefined, scope: Scope): Value {
    switch (node?.type) {
      case 'Ready':
        return node.value as Value;
      case 'Print':
        return toValue(print(this.evaluate(node.operand, scope)));
      case 'Items': {
        const items = this.evaluate(node.operand, scope);
        return items.type === 'UndefinedValue' ? toValue([]) : items;
      }
      case 'FilterExpression':
        return this.#filter(node, scope);
      case 'BinaryExpression':
        return this.#compare(node, scope) ?? super.evaluate(node, scope);
      default:
        return super.evaluate(node, scope);
    }
  }

  /** The library compares as JavaScript's `==` does, and fails on what is undefined. */
  #compare({ operator, left, right }: Node, scope: Scope): Value | undefined {
    const name = operator?.value ?? '';
    if (!/^(==|!=|in|not in)$/.test(name)) return undefined;
    const [a, b] = [left, right].map((side) => toPlain(this.evaluate(side, scope)));
    const holds = name.endsWith('in') ? contains(b, a) : isDeepStrictEqual(a, b);
    return toValue(holds === (name === '==' || name === 'in'));
  }

  #filter(node: Node, scope: Scope): Value {
    const { callee = node.filter, args = [] } = node.filter ?? {};
    const name = String(callee?.value);
    let operand = this.evaluate(node.operand, scope);
    if (operand.type === 'UndefinedValue' && name !== 'default' && name !== 'd') {
      operand = toValue(LIST_FILTERS.test(name) ? [] : '');
    }

    if (TEXT_FILTERS.test(name) && operand.type !== 'StringValue') {
      operand = toValue(print(operand));
    }

    const own = FILTERS.get(name);
    if (own) {
      return toValue(
        own(toPlain(operand), ...args.map((arg) => toPlain(this.evaluate(arg, scope)))),
      );
    }
    const ready: Node = { ...node, operand: { type: 'Ready', value: operand } };
    return super.evaluate(ready, scope);
  }
}

function toPlain({ type, value }: Value): unknown {
  if (type === 'NullValue') return null;
  if (Array.isArray(value)) return value.map(toPlain);
  if (!(value instanceof Map)) return typeof value === 'function' ? undefined : value;
  return Object.fromEntries([...value].map(([key, field]) => [key, toPlain(field)]));
}

function contains(whole: unknown, part: unknown): boolean {
  if (typeof whole === 'string') return typeof part === 'string' && whole.includes(part);
  const items = Array.isArray(whole) ? whole : Object.keys(whole ?? {});
  return items.some((item) => isDeepStrictEqual(item, part));
}

function print(value: Value): string {
  const plain = toPlain(value);
  if (plain === undefined) return '';
  const isSpelledAlike = typeof plain === 'string' || typeof plain === 'number';
  return isSpelledAlike ? value.toString() : repr(plain);
}
