import type { Target } from './backend.ts';

type Capability = 'f64' | 'i64' | 'narrowStorage' | 'floatAtomicAdd' | 'subgroups';

/** For each capability, whether the device has it or the compiler supplies it. */
export type Support = Readonly<Record<Capability, 'native' | 'emulated'>>;

/** What a target does natively, and what is emulated there. */
export function supportOf({ features }: Target): Support {
  const level = (native: boolean) => (native ? 'native' : 'emulated');
  return {
    f64: level(features.f64),
    i64: level(features.i64),
    narrowStorage: level(features.narrowStorage),
    floatAtomicAdd: level(features.floatAtomicAdd),
    subgroups: level(features.subgroupSize > 0),
  };
}
