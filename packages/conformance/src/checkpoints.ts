/** Runs cases with every launch as a job that keeps stopping. A case's own expectations judge the result. */
import { launchWithStops, type StopPlan } from '@lockstep-gpu/checkpoint';
import type { Case, Context } from './case.ts';
import { interceptLaunches } from './intercept.ts';
import { Random } from './random.ts';

/** How often `checkpointCases` stops each launch. */
export interface StopCounts {
  /** The most stops in a row at the very next yield point. A longer launch then goes on with random ones. */
  readonly everyPoint: number;
  readonly atRandom?: number;
}

/** Jobs take no stream and are not recorded, and they add launches and 32 bytes of shared memory to what these count. */
const ABOUT_LAUNCHING = /^(streams|recordings|tools)\/|^limits\/shared-memory$|^memory\/reuse-waits-for-other-streams$/;

function withStops(entry: Case, mode: string, counts: Omit<StopPlan, 'random'>): Case {
  return {
    address: `${mode}/${entry.address}`,
    batch: `${mode}/${entry.batch ?? entry.address}`,
    async run(context: Context) {
      const random = new Random(context.random.u32(), mode);
      const plan = { ...counts, random: () => random.between(0, 1) };
      const restore = interceptLaunches(
        context.device,
        (...call) => void launchWithStops(context.device, ...call, plan),
      );
      await entry.run(context).finally(restore);
    },
  };
}

/** Each case twice: stopped at every point, with one in even the shortest loop; and as jobs are compiled, at random. */
export function checkpointCases(cases: readonly Case[], { everyPoint, atRandom = 24 }: StopCounts): Case[] {
  const suited = cases.filter(({ address }) => !ABOUT_LAUNCHING.test(address));
  return [
    ...suited.map((entry) => withStops(entry, 'every-point', { everyPoint, atRandom })),
    ...suited.map((entry) => withStops(entry, 'at-random', { everyPoint: 0, atRandom })),
  ];
}
