/** How the host and a pausable kernel talk. Stored snapshots hold kernels that speak this, so it may only grow. */

/** Words of the state buffer. The first two have cache lines of their own, as every group uses them. */
export const Control = {
  /** Launches whose `epoch` is at most this stop. */
  stop: 0,
  /** The first group that nobody has claimed. */
  next: 32,
  /** The number of the job's launches that are complete. */
  turn: 33,
  /** The number of slots that have found no group left in this turn. */
  retired: 34,
  /** A word for each slot: `HOLDING`, `RETIRED` plus the turn in which it retired, or 0. */
  slots: 64,
} as const;

/** The slot's frame holds a stopped group. */
export const HOLDING = 1;
export const RETIRED = 2;

/** The argument words that follow the kernel's own and the state buffer's length. */
export const JOB_WORDS = [
  /** The launch does nothing unless this is `Control.turn`, so the host may enqueue ahead. */
  'turn',
  'epoch',
  /** The work that a thread may do before it stops, in rough instructions. */
  'budget',
  /** The work between two looks at `Control.stop`. */
  'period',
  /** What a thread that has spent its budget raises `Control.stop` to. */
  'raise',
  /** A claim takes the groups left over `share`, from one up to `mostClaimed`. */
  'share',
  'mostClaimed',
  /** The word at which the first slot's frame starts, and the words in each. */
  'framesAt',
  'frameWords',
  'groups',
  // The kernel's own grid, in the order of the launch header.
  'threadsX',
  'threadsY',
  'threadsZ',
  'groupsX',
  'groupsY',
  'groupsZ',
] as const;

export type JobWord = (typeof JOB_WORDS)[number];

/** Long enough to hide the latency of a look, and short enough to stop a full multiprocessor in about 50 µs. */
export const PERIOD = 6144;
export const UNLIMITED = 2 ** 31 - 1;
