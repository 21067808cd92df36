/** Where commands go: a queue, or a recording. Both first order each buffer's use and pay what a new one is owed. */
import type { Dim3 } from '@lockstep-gpu/compiler';
import type { ByteRange } from './backend.ts';
import type { JournalEntry, LaunchEntry } from './journal.ts';
import type { Block, Debt, Pool } from './pool.ts';

/** A program with its buffers, ready to launch any number of times. */
export interface Dispatch extends LaunchEntry {
  readonly program: unknown;
  /** If it reports, whoever launches it puts the report buffer last. */
  readonly buffers: ByteRange[];
}

/** A command that is not a launch. `renew` only marks the place from which an allocation has a new owner. */
export type Transfer =
  | { readonly kind: 'write'; readonly target: ByteRange; readonly from: ArrayBufferView; readonly isLent?: boolean }
  | { readonly kind: 'clear'; readonly target: ByteRange }
  | { readonly kind: 'copy'; readonly target: ByteRange; readonly source: ByteRange }
  | { readonly kind: 'renew'; readonly target: ByteRange };

/** `overwrite` sets every byte of the range. */
export type Touch = 'read' | 'launchWrite' | 'overwrite';

export abstract class Sink {
  /** Whether the launch at hand will be replayed with other argument words, so that it must assume nothing of them. */
  wordsMayChange = false;
  protected readonly pool: Pool;

  constructor(pool: Pool) {
    this.pool = pool;
  }

  /** A block that is owed `debt`. */
  abstract allocate(byteLength: number, debt: Debt): Block;
  abstract release(block: Block): void;
  abstract read(source: ByteRange, into: ArrayBufferView): Promise<void>;
  abstract launch(dispatch: Dispatch, words: Uint32Array, groups: Dim3): void;
  abstract abandonTouched(entry: JournalEntry, error: unknown): void;
  abstract transfer(transfer: Transfer): void;
  /** Called after each whole command: a batch must not end between a command and its touches. */
  abstract settleIfDue(): void;
  protected abstract order(block: Block, isWritten: boolean): void;
  protected abstract takeDebt(block: Block): Debt | undefined;

  write(target: ByteRange, from: ArrayBufferView, isLent = false): void {
    this.#overwrite({ kind: 'write', target, from, isLent });
  }

  clear(target: ByteRange): void {
    this.#overwrite({ kind: 'clear', target });
  }

  copy(target: ByteRange, source: ByteRange): void {
    this.touch(source, 'read');
    this.#overwrite({ kind: 'copy', target, source });
  }

  /** Poisons what a command was to write, when the caller could not get it as far as the backend. */
  abandon(what: LaunchEntry | ByteRange, error: unknown): void {
    if ('kind' in what) this.touchArguments(what);
    else this.touch(what, 'overwrite');
    this.abandonTouched('kind' in what ? what : { kind: 'overwrite', target: what }, error);
    this.settleIfDue();
  }

  /** Readies a range for the next command. False if it is empty. */
  touch(range: ByteRange, touch: Touch): boolean {
    if (range.byteLength === 0) return false;
    const block = this.pool.blockOf(range);
    const debt = this.takeDebt(block);
    this.order(block, touch !== 'read' || debt !== undefined);
    if (debt) {
      const target = block.range;
      const isPaid = touch === 'overwrite' || (touch === 'launchWrite' && debt === 'overwrite');
      this.transfer({ kind: 'renew', target });
      if (!isPaid || range.byteLength < target.byteLength) this.transfer({ kind: 'clear', target });
    }
    return true;
  }

  /** Inputs come first, since a new buffer that is also passed as one must be zeroed. */
  protected touchArguments({ ranges, effects }: LaunchEntry): void {
    for (let i = 0; i < ranges.length; i++) if (effects[i]!.access === 'input') this.touch(ranges[i]!, 'read');
    for (let i = 0; i < ranges.length; i++) if (effects[i]!.access !== 'input') this.touch(ranges[i]!, 'launchWrite');
  }

  #overwrite(transfer: Transfer): void {
    if (!this.touch(transfer.target, 'overwrite')) return;
    this.transfer(transfer);
    this.settleIfDue();
  }
}
