import type { Environment, Generate } from '../contract/model.ts';

export interface Provider {
  /** Its variables are set. Decides which provider serves an agent that names none. */
  configured: boolean;
  /** Says what to set when it is not configured or refuses our key. */
  keyVariable: string;
  /** Taken out of any error text before it is logged. */
  secrets: string[];
  defaultModel: string;
  /** Tokens of input, for models whose window the config file does not give. */
  contextWindow: number;
  open(modelId: string, contextWindow: number): Generate;
}

export function temperatureFrom(env: Environment, variable: string): number {
  const temperature = Number(env[variable] || 0);
  if (Number.isNaN(temperature)) throw new Error(`${variable} must be a number.`);
  return temperature;
}
