import * as library from '@huggingface/jinja';

// The parts of the library that are used here. Its own types do not resolve under Node's rules.

export interface Node {
  type: string;
  value?: unknown;
  operand?: Node;
  operator?: { value: string };
  left?: Node;
  right?: Node;
  filter?: Node & { callee?: Node; args?: Node[] };
  iterable?: Node & { lhs?: Node };
  body?: Node[];
  alternate?: Node[];
  defaultBlock?: Node[];
}

export interface Value {
  type: string;
  value: unknown;
  toString(): string;
}

export interface Scope {
  /** Declares a new name, and returns its value as a template holds it. */
  set(name: string, plain: unknown): Value;
  setVariable(name: string, value: Value): void;
}

interface Jinja {
  tokenize: (source: string) => unknown;
  parse: (tokens: unknown) => Node;
  Environment: new () => Scope;
  Interpreter: new (scope: Scope) => { evaluate(node: Node | undefined, scope: Scope): Value };
}

export const { tokenize, parse, Environment, Interpreter } = library as unknown as Jinja;

export function toValue(plain: unknown): Value {
  return new Environment().set('value', plain);
}
