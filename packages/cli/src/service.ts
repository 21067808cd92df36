/** All work that loads a driver. It runs in child processes, where a crash or a hang costs one case and no more. */
import { type Case, Runner, type RunOptions } from '@lockstep-gpu/conformance';
import type { Backend } from '@lockstep-gpu/core';
import { type BackendName, loadBackend } from './backends.ts';
import { loadCases, type SuiteSource } from './cases.ts';
import { backendOf, importUserModule } from './user-module.ts';

export type BackendSource = { readonly name: BackendName } | { readonly plugin: string };

const backendFrom = async (source: BackendSource): Promise<Backend> =>
  'name' in source ? loadBackend(source.name) : backendOf(await importUserModule(source.plugin), source.plugin);

let runner: Runner;
let cases: ReadonlyMap<string, Case>;

export const service = {
  devices: async (source: BackendSource) => (await backendFrom(source)).devices(),

  async open(source: BackendSource, suite: SuiteSource, options: RunOptions) {
    const backend = await backendFrom(source);
    runner = await Runner.open(backend, options);
    cases = new Map((await loadCases(suite)).map((entry) => [entry.address, entry]));
    return { backend: backend.name, device: runner.deviceName };
  },

  run: async (address: string) => ({ result: await runner.run(cases.get(address)!), lostDevice: runner.lostDevice }),
};
