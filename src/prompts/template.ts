import type { Blueprint } from '../contract/blueprint.ts';
import { EngineError, messageOf } from '../contract/errors.ts';
import type { JsonObject } from '../contract/json.ts';
import { withinTimeLimit } from '../contract/time-limit.ts';
import { markUp, PromptInterpreter } from './interpreter.ts';
import { Environment, type Node, parse, tokenize, toValue } from './jinja.ts';

type Prompt = Pick<Blueprint['prompt'], 'system' | 'variables'>;

interface Template {
  program: Node;
  /** Raw blocks, and the names of variables, in the order in which the program refers to them. */
  literals: ({ raw: string } | { variable: string })[];
}

const HAS_TAGS = /\{[{%#]/;
const LITERAL = /\{%-?\s*raw\s*-?%\}(.*?)\{%-?\s*endraw\s*-?%\}|\{\{([^{}]+)\}\}/gs;
const CONSTANTS = { true: true, false: false, none: null, True: true, False: false, None: null };
const MOST_CACHED = 256;

const templates = new Map<string, Template>();

/** Why the prompt is no template, if it is not. */
export function templateFault(prompt: Prompt): string | undefined {
  try {
    if (HAS_TAGS.test(prompt.system)) compile(prompt);
    return undefined;
  } catch (error) {
    // The parser runs off the end of the tokens when it looks for an end tag.
    const reason = error instanceof TypeError ? 'a block has no end tag' : messageOf(error);
    return `It is not valid Jinja: ${reason}. Put text that only looks like it between {% raw %} and {% endraw %}.`;
  }
}

/** The template sees the context and nothing else. No value is ever read as a template in turn. */
export function renderPrompt(prompt: Prompt, context: JsonObject): string {
  if (!HAS_TAGS.test(prompt.system)) return prompt.system;
  try {
    const { program, literals } = compile(prompt);
    const texts = literals.map((it) => ('raw' in it ? it.raw : prompt.variables[it.variable]));
    return withinTimeLimit(() => {
      const scope = new Environment();
      const names = { ...prompt.variables, ...context, ...CONSTANTS, _literals: texts };
      for (const [name, value] of Object.entries(names)) {
        scope.setVariable(name, toValue(value));
      }
      return String(new PromptInterpreter(scope).evaluate(program, scope).value);
    });
  } catch (error) {
    throw new EngineError(
      'prompt_invalid',
      `The agent's prompt cannot be rendered: ${messageOf(error)}`,
    );
  }
}

function compile({ system, variables }: Prompt): Template {
  const key = JSON.stringify(Object.keys(variables)) + system;
  const template = templates.get(key) ?? withinTimeLimit(() => read(system, variables));
  if (templates.size >= MOST_CACHED && !templates.has(key)) templates.clear();
  templates.set(key, template);
  return template;
}

/** `{{name}}` stands for a blueprint's variable even where Jinja would not take it as a name. */
function read(system: string, variables: Prompt['variables']): Template {
  const literals: Template['literals'] = [];
  const source = system.replaceAll(LITERAL, (whole, raw: string | undefined, variable = '') => {
    if (raw === undefined && !Object.hasOwn(variables, variable)) return whole;
    return `{{ _literals[${literals.push(raw === undefined ? { variable } : { raw }) - 1}] }}`;
  });
  const program = parse(tokenize(source));
  markUp(program);
  return { program, literals };
}
