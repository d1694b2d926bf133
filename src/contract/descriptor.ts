import type { z } from 'zod';
import type { Manifest } from './manifest.ts';
import type { Environment, Generate } from './model.ts';

/** Why a harness can start no run. The message is public, and says what the operator can do. */
export interface Obstacle {
  status: 'disabled' | 'blocked' | 'dependency_missing' | 'misconfigured' | 'incompatible';
  message: string;
}

/** What the control plane knows of a harness. Loading one never loads the harness's SDK. */
export interface HarnessDescriptor {
  manifest: Manifest;
  /** The module of an adapter from outside, which only a worker process ever imports. */
  entry?: string;
  manifestFile?: string;
  /** Each of its sessions starts a process, so memory bounds its workers on every placement. */
  startsProcess?: true;
  /** What on this machine keeps it from running, apart from a package that is not installed. */
  findObstacle?(): Obstacle | undefined;
  service?: ManagedService;
}

/** A service that runs the harness's loop and calls the model itself. */
export interface ManagedService<Settings = unknown> {
  /** An operator's profile, with every value as text. Clients never see it. */
  profileSchema: z.ZodType<Settings>;
  /** It may hold more profiles than the config file has, as JSON. */
  profilesVariable: string;
  /** Loads the service's client, which holds credentials and so lives in the control plane. */
  connect(host: ServiceHost): Promise<ServiceClient<Settings>>;
  /**
   * For the conformance kit: a profile whose model is the scripted one. It is made from the
   * operator's profile if there is one, and otherwise points at a stand-in for the service.
   */
  prepareTrial(request: TrialRequest<Settings>): Promise<Trial>;
  /** False if the profile's requests go to anything but the service itself, which certifies nothing. */
  isReal(profile: Settings, env: Environment): boolean;
}

export interface ServiceHost {
  env: Environment;
  /** Hex that is fixed for these parts in this deployment, and gives none of them away. */
  digest(...parts: string[]): string;
  /** Private notes on what the service holds for each agent. */
  records: {
    read(agentId: string): Promise<unknown>;
    /** Undefined removes the note. */
    write(agentId: string, record: unknown): Promise<void>;
  };
}

export interface ServiceAgent<Settings> {
  id: string;
  systemPrompt: string;
  profile: Settings;
}

/** The engine never overlaps two calls about one agent's resources. */
export interface ServiceClient<Settings = unknown> {
  /** Makes the agent's resource match it and waits until that can run. Returns how to undo this. */
  provision(agent: ServiceAgent<Settings>): Promise<() => Promise<void>>;
  /** Deletes all that the agent owns. If it rejects, it can be called again. */
  release(agentId: string): Promise<void>;
  /** The model of one run. `current` is the agent's latest version, if that is on this service too. */
  openModel(
    agent: ServiceAgent<Settings>,
    bindingId: string,
    current: ServiceAgent<Settings> | undefined,
  ): Promise<{ id: string; contextWindow: number; generate: Generate }>;
}

export interface TrialRequest<Settings> {
  profile: Settings | undefined;
  /** Where the service reaches the scripted model's Chat Completions API. */
  modelUrl: string;
  modelId: string;
  contextWindow: number;
  env: Environment;
}

export interface Trial extends Disposable {
  /** As the config file would hold it. */
  profile: object;
  env: Environment;
}
