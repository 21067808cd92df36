/** All work that loads a driver. It runs in child processes, where a crash or a hang costs one result and no more. */
import type { SurveyName } from '@lockstep-gpu/benchmarks';
import type { Case, Runner, RunOptions } from '@lockstep-gpu/conformance';
import { type Backend, type Device, openDevice } from '@lockstep-gpu/core';
import { type BackendSource, loadBackend } from './backends.ts';
import type { SuiteSource } from './conform/cases.ts';
import { backendOf, importUserModule } from './user-module.ts';

const backendFrom = async (source: BackendSource): Promise<Backend> =>
  'name' in source ? loadBackend(source.name) : backendOf(await importUserModule(source.plugin), source.plugin);

let runner: Runner;
let cases: ReadonlyMap<string, Case>;
let openAgain: () => Promise<Device>;
/** Keeps the driver started while each workload opens a device of its own. */
let held: Device;

export const service = {
  devices: async (source: BackendSource) => (await backendFrom(source)).devices(),

  async openSuite(source: BackendSource, suite: SuiteSource, options: RunOptions) {
    const backend = await backendFrom(source);
    const [{ Runner }, { loadCases }] = await Promise.all([
      import('@lockstep-gpu/conformance'),
      import('./conform/cases.ts'),
    ]);
    runner = await Runner.open(backend, options);
    cases = new Map((await loadCases(suite)).map((entry) => [entry.address, entry]));
    return { backend: backend.name, device: runner.deviceName };
  },

  run: async (address: string) => ({ result: await runner.run(cases.get(address)!), lostDevice: runner.lostDevice }),

  async openSurvey(source: BackendSource, device: number | string | undefined) {
    const backend = await backendFrom(source);
    openAgain = () => openDevice(backend, { device });
    [held] = await Promise.all([openAgain(), import('@lockstep-gpu/benchmarks')]);
    return { backend: backend.name, device: held.info.name, driver: held.info.driver };
  },

  async survey(name: SurveyName) {
    const { survey } = await import('@lockstep-gpu/benchmarks');
    const device = await openAgain();
    return survey(device, name).finally(() => device.close());
  },
};
