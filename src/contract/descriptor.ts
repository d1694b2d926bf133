import type { z } from 'zod';

/** The version of the adapter interface and of the public catalog. */
export const CONTRACT_VERSION = 2;

export interface Capability {
  /** `emulated`: the engine supplies it. `unavailable`: possible, but not in this deployment. */
  level: 'native' | 'emulated' | 'unsupported' | 'unavailable';
  explanation: string;
}

/** What the control plane knows of a harness. Loading one never loads the harness's SDK. */
export interface HarnessDescriptor {
  id: string;
  displayName: string;
  adapterVersion: string;
  contractVersion: number;
  certification: 'experimental' | 'certified' | 'blocked';
  profiles: { id: string; displayName: string; description: string }[];
  options: z.ZodType;
  /** A capability that is left out is unsupported. */
  capabilities: Record<string, Capability>;
  /**
   * The only tools that the harness may add to a model request and run itself. A `repeatable`
   * tool is safe to run again when a crash hid the outcome of a call.
   */
  nativeTools: Record<string, { repeatable: boolean }>;
}
