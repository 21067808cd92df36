import { once } from 'node:events';
import { type Backend, openDevice } from '@lockstep-gpu/core';
import { type BackendName, DEFAULT_BACKENDS, loadBackend } from '../backends.ts';
import { ifInstalled } from '../packages.ts';
import { print } from '../terminal.ts';

interface Options {
  readonly backend?: readonly BackendName[];
  readonly device?: number | string;
  readonly redis?: string;
  readonly store?: string;
  readonly queue?: string;
  readonly allowLossyRedis?: boolean;
  /** In seconds. */
  readonly saveEvery: number;
  readonly lease: number;
  /** In MiB. */
  readonly maxJobSize?: number;
}

const GPU_BACKENDS = DEFAULT_BACKENDS.filter((name) => name !== 'cpu');

/** A package that is not installed becomes one more reason for `openDevice` to try the next. */
const loadOrExplain = (name: BackendName): Promise<Backend> =>
  loadBackend(name).catch((error) => {
    const refuse = (): never => {
      throw error;
    };
    return { name, devices: refuse, open: refuse, offlineTarget: refuse, emit: refuse };
  });

export async function worker(options: Options): Promise<void> {
  const { backend = GPU_BACKENDS, device: wanted, saveEvery, lease, maxJobSize, ...cluster } = options;
  const onLog = (line: string) => print(`${new Date().toISOString()} ${line}`);
  const { startWorker } = await ifInstalled('cluster', import('@lockstep-gpu/cluster'));
  const backends = await Promise.all(backend.map(loadOrExplain));
  const device = await openDevice(backends, { device: wanted, onLog });
  try {
    const running = await startWorker(device, {
      ...cluster,
      saveEvery: Math.ceil(saveEvery * 1000),
      lease: Math.ceil(lease * 1000),
      maxJobBytes: maxJobSize && maxJobSize * 2 ** 20,
      onLog,
    });
    // The listener stays, because a supervisor and a package runner may each pass the same SIGTERM on.
    const terminated = new Promise((resolve) => process.on('SIGTERM', resolve));
    const interrupted = once(process, 'SIGINT');
    onLog(`worker ${running.info.id} is serving ${running.info.device}`);
    await Promise.race([terminated, interrupted, running.done]);
    onLog('stopping');
    await running.stop();
  } finally {
    await device.close();
  }
}
