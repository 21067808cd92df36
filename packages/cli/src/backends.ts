import type { Backend } from '@lockstep-gpu/core';
import { ifInstalled } from './packages.ts';

const LOADERS = {
  cuda: async () => (await import('@lockstep-gpu/cuda')).cuda,
  opencl: async () => (await import('@lockstep-gpu/opencl')).opencl,
  webgpu: async () => (await import('@lockstep-gpu/webgpu')).webgpu,
  cpu: async () => (await import('@lockstep-gpu/cpu')).cpu,
  async sanitizer() {
    const { createCpu } = await import('@lockstep-gpu/cpu');
    return { ...createCpu({ sanitize: true, groupOrder: 'shuffled', starve: 0 }), name: 'sanitizer' };
  },
} satisfies Record<string, () => Promise<Backend>>;

export type BackendName = keyof typeof LOADERS;
export const BACKEND_NAMES = Object.keys(LOADERS) as readonly BackendName[];
/** The sanitizer is a mode of the cpu backend, so it runs only when named. */
export const DEFAULT_BACKENDS = BACKEND_NAMES.filter((name) => name !== 'sanitizer');
export const TARGET_BACKENDS = { ptx: 'cuda', opencl: 'opencl', wgsl: 'webgpu', js: 'cpu' } as const;

export const loadBackend = (name: BackendName): Promise<Backend> => ifInstalled<Backend>(name, LOADERS[name]());

export type BackendSource = { readonly name: BackendName } | { readonly plugin: string };

/** The options that choose what a command runs on. */
export interface BackendOptions {
  readonly backend?: readonly BackendName[];
  readonly device?: number | string;
  readonly plugin?: string;
}

/** A backend that was named must be present. The defaults are only tried. */
export function chooseBackends({ backend, plugin }: BackendOptions): { sources: BackendSource[]; areNamed: boolean } {
  const areNamed = backend !== undefined || plugin !== undefined;
  const sources = (areNamed ? (backend ?? []) : DEFAULT_BACKENDS).map((name) => ({ name }));
  return { sources: plugin === undefined ? sources : [...sources, { plugin }], areNamed };
}

export const labelOf = (source: BackendSource): string => ('name' in source ? source.name : source.plugin);
