/** A process that holds one device, so that a driver's crash or hang costs one batch. */
import { serve } from '@lockstep-gpu/cli/remote';
import { BACKENDS, type BackendName } from './backends.ts';
import { type Batch, explain, type Failure, runBatch, sourcesOf } from './batch.ts';
import { Bench } from './bench.ts';
import { noStatistics } from './statistics.ts';

let bench: Bench;

const service = {
  async open(backend: BackendName, checkpoint?: boolean) {
    bench = await Bench.open(await BACKENDS[backend](), checkpoint);
    return bench.info.name;
  },
  async run(batch: Batch) {
    bench.statistics = noStatistics();
    return { failures: await runBatch(bench, batch), statistics: bench.statistics };
  },
  explain: (failure: Failure, seconds: number) => explain(bench, failure, seconds),
  sources: async (batch: Batch) => sourcesOf(bench, batch),
};

export type Service = typeof service;

serve(service, String);
