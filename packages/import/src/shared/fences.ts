/** The IR has no fence. Within a group a barrier serves as one; between groups nothing does. */
import {
  type Body,
  contains,
  isAccess,
  isConstant,
  type Memory,
  type Span,
  type Statement,
} from '@lockstep-gpu/compiler';
import { Refusal } from './refusal.ts';

export const NO_ORDER_BETWEEN_GROUPS = "groups see each other's work only through the values of atomics";
export const SPLIT_THE_KERNEL = 'Split the kernel where one group waits for another, or run it as a native module.';

export interface Fence {
  readonly name: string;
  readonly at: Span | undefined;
  /** Whether its author may count on other groups seeing buffers change in order. */
  readonly reachesOtherGroups?: boolean;
}

const isBarrier = ({ kind }: Statement) => kind === 'barrier';
const triesLock = (s: Statement) =>
  s.kind === 'atomic' && (s.op === 'exchange' || s.op === 'compareExchange') && s.args.every(isConstant);

const doesMore = (s: Statement) => isBarrier(s) || (isAccess(s) && !triesLock(s));

/** A loop that does nothing but try a lock. */
const spins = (s: Statement) => s.kind === 'loop' && contains(s.body, triesLock) && !contains(s.body, doesMore);

/** Refuses the fences for which a barrier will not do. */
export function checkFences(fences: readonly Fence[], body: Body, memories: readonly Memory[]): void {
  const [first] = fences;
  if (!first) return;
  const buffers = new Set(memories.filter(({ space }) => space === 'buffer').map(({ id }) => id));
  const wide = fences.find(({ reachesOtherGroups }) => reachesOtherGroups);
  if (wide && contains(body, (s) => s.kind === 'atomic' && buffers.has(s.address.memory))) {
    const cause = `${wide.name} is not supported beside atomic or volatile accesses to global memory`;
    throw new Refusal(`${cause}: ${NO_ORDER_BETWEEN_GROUPS}`, wide.at, SPLIT_THE_KERNEL);
  }
  if (contains(body, spins)) {
    const cause = `${first.name} is not supported beside a spin lock: it waits for the threads that wait for the lock`;
    throw new Refusal(cause, first.at, 'Take and release the lock within one pass of the loop.');
  }
}
