import manifest from '../../package.json' with { type: 'json' };

export const PRODUCT = { name: manifest.name, version: manifest.version };

/** What the engine can run without, and the version of each that it was tested with. */
export const OPTIONAL_PACKAGES: Record<string, string> = manifest.peerDependencies;
