import type { DeviceData, HostData } from './data.ts';
import type { Loops, Numbers } from './loops.ts';

export type Host = HostData & Loops;

/**
 * The same job in plain JavaScript. It fills `out`, which is like the operation's first result, or returns a function
 * for `each` to fill it with, or the one number. A typed array that it returns stands for `out`.
 */
export type Plain = ((host: Host, out: Numbers) => Parameters<Host['each']>[1]) | ((host: Host, out: Numbers) => void);

export interface Extras {
  /** Makes what a call needs besides the data, outside the timing. */
  readonly prepare?: (data: DeviceData) => unknown;
  /** The least bytes that it moves on a GPU for each of `n`, where that is not the size of its inputs and results. */
  readonly bytes?: number;
  readonly flops?: (data: DeviceData) => number;
  /** Work for the host: its floor is `plain` on every backend. With `'only'` it is timed on cpu alone. */
  readonly host?: true | 'only';
  /** What `plain` is, if not plain JavaScript. */
  readonly peer?: string;
}

/** The first member enqueues the operation once. Buffers that it returns are its results, and are then disposed. */
export type Row = readonly [run: (data: DeviceData, prepared: never) => unknown, plain: Plain, extras?: Extras];

/** A row's name starts with that of its operation. */
export type Rows = Readonly<Record<string, Row>>;
