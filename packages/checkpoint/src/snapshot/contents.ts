/** What a snapshot holds, and how that is taken from a device and put on another. */
import type { DataType } from '@lockstep-gpu/compiler';
import { ArgumentError, type Buffer, type Device, placeOf } from '@lockstep-gpu/core';
import type { Execution, Position } from '../execution.ts';
import type { Step } from '../step.ts';

/** Arguments that overlap are kept as one buffer, so that they overlap again after resuming. */
export interface SavedBuffer {
  readonly type: DataType;
  readonly length: number;
  /** Its bytes, in runs of whole elements. */
  readonly pieces: readonly Uint8Array[];
}

/** Stands for a buffer among a saved step's arguments. */
export interface BufferReference {
  readonly buffer: number;
  readonly start: number;
  readonly length: number;
}

export interface Contents {
  readonly steps: readonly Step[];
  readonly repeat: number;
  readonly position: Position;
  readonly buffers: readonly SavedBuffer[];
}

const PIECE_BYTES = 2 ** 26;

/** Splits the elements from `start` to `end` into ranges small enough for any array, file call or staging buffer. */
export function piecesOf(type: Pick<DataType, 'size'>, start: number, end: number): [start: number, end: number][] {
  const length = Math.ceil(PIECE_BYTES / type.size);
  const starts = Array.from({ length: Math.ceil((end - start) / length) }, (_, i) => start + i * length);
  return starts.map((from) => [from, Math.min(from + length, end)]);
}

export const framesIn = (bytes: Uint8Array, frameBytes: number): Uint8Array[] =>
  Array.from({ length: bytes.length && bytes.length / frameBytes }, (_, i) =>
    bytes.subarray(i * frameBytes, (i + 1) * frameBytes),
  );

export function mapBuffers<From>(step: Step, map: (buffer: From) => unknown): Step {
  const args = Object.entries(step.args).map(([name, value]) => [
    name,
    value !== undefined && step.program.params[name]!.kind === 'buffer' ? map(value as From) : value,
  ]);
  return { ...step, args: Object.fromEntries(args) };
}

export function buffersOf(steps: readonly Step[]): Set<Buffer> {
  const buffers = new Set<Buffer>();
  for (const step of steps) mapBuffers(step, (buffer: Buffer) => buffers.add(buffer));
  return buffers;
}

/** Enqueues all its reads before it returns, so they see one moment of the job whatever is enqueued next. */
export async function capture(execution: Execution): Promise<Contents> {
  const views = [...buffersOf(execution.steps)].map((view) => ({ view, ...placeOf(view) }));
  const saved: { type: DataType; length: number; byteOffset: number; pieces: Buffer[] }[] = [];
  const references = new Map<Buffer, BufferReference>();
  const latest = new Map<unknown, number>();

  for (const { view, allocation, byteOffset } of views.sort((a, b) => a.byteOffset - b.byteOffset)) {
    const { type, length } = view;
    const earlier = saved[latest.get(allocation) ?? -1];
    if (!earlier || earlier.byteOffset + earlier.length * earlier.type.size <= byteOffset) {
      latest.set(allocation, saved.push({ type, length: 0, byteOffset, pieces: [] }) - 1);
    }
    const buffer = latest.get(allocation)!;
    const whole = saved[buffer]!;
    const start = (byteOffset - whole.byteOffset) / type.size;
    if (whole.type.name !== type.name || !Number.isInteger(start)) {
      throw new ArgumentError(`a job cannot be saved while buffers of ${whole.type.name} and ${type.name} overlap`);
    }
    const unread = piecesOf(type, Math.min(whole.length - start, length), length);
    whole.pieces.push(...unread.map(([from, to]) => view.view(from, to)));
    whole.length = Math.max(whole.length, start + length);
    references.set(view, { buffer, start, length });
  }

  const { position, contents } = await execution.readWith(saved.flatMap(({ pieces }) => pieces));
  const buffers = saved.map(({ type, length, pieces }) => ({
    type,
    length,
    pieces: contents.splice(0, pieces.length),
  }));
  const steps = execution.steps.map((step) => mapBuffers(step, (view: Buffer) => references.get(view)));
  return { steps, repeat: execution.repeat, position, buffers };
}

/** The steps with their buffers on `device`. Each new buffer is added to `created` at once, for the caller to free. */
export function upload(device: Device, { steps, buffers }: Contents, created: Buffer[]): Step[] {
  for (const { type, length } of buffers) created.push(device.alloc(type, length));
  for (const [i, { type, pieces }] of buffers.entries()) {
    let start = 0;
    for (const piece of pieces) {
      const end = start + piece.length / type.size;
      created[i]!.view(start, end).writeBytes(piece);
      start = end;
    }
  }
  const resolve = ({ buffer, start, length }: BufferReference) => {
    const whole = created[buffer]!;
    return length === whole.length ? whole : whole.view(start, start + length);
  };
  return steps.map((step) => mapBuffers(step, resolve));
}
