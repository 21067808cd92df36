/** A snapshot taken apart, for a store that keeps once what many snapshots have in common. It has no checksums. */
import type { DataType } from '@lockstep-gpu/compiler';
import type { Buffer, Device } from '@lockstep-gpu/core';
import { SnapshotError } from '../errors.ts';
import { type Launch, stepOf } from '../step.ts';
import { concatenate } from './bytes.ts';
import { type BufferReference, buffersOf, framesIn, mapBuffers } from './contents.ts';
import { type Outline, outlineOf, readOutline } from './outline.ts';
import { contentsOf, type Snapshot, snapshotOf } from './snapshot.ts';

export interface SnapshotParts extends Outline {
  /** The stopped groups, one after another. */
  readonly frames: Uint8Array;
  /** Each buffer's bytes, in runs of whole elements. */
  readonly buffers: readonly (readonly Uint8Array[])[];
}

/** The buffers of a snapshot, and which parts of them are results. */
export interface Layout {
  readonly buffers: readonly { readonly type: DataType; readonly length: number }[];
  /** For each launch, where the buffers that it may write lie, by parameter. */
  readonly outputs: readonly Readonly<Record<string, BufferReference>>[];
}

/**
 * The outline of a job that has not started, and its buffers in order. It throws what a launch would, but runs, reads
 * and compiles nothing. Each buffer counts as one of its own, even if it is a view of another.
 */
export function outlineJob(device: Device, launches: readonly Launch[], repeat = 1): Outline & { buffers: Buffer[] } {
  const steps = launches.map((launch) => stepOf(device, launch));
  const buffers = [...buffersOf(steps)];
  const referTo = (buffer: Buffer) => ({ buffer: buffers.indexOf(buffer), start: 0, length: buffer.length });
  const outline = outlineOf({
    steps: steps.map((step) => mapBuffers(step, referTo)),
    repeat,
    position: { turn: 0, next: 0, frames: [] },
    buffers: buffers.map(({ type, length }) => ({ type, length, pieces: [] })),
  });
  return { ...outline, buffers };
}

/** Throws a `SnapshotError` unless the outline is valid. */
export function layoutOf(outline: Outline): Layout {
  const { steps, buffers } = readOutline(outline);
  const outputs = steps.map(({ program, args }) =>
    Object.entries(program.params).flatMap(([name, param]) =>
      param.kind === 'buffer' && param.access !== 'input' && args[name] ? [[name, args[name]]] : [],
    ),
  );
  return { buffers, outputs: outputs.map(Object.fromEntries) };
}

/** Takes a snapshot apart, for a store that keeps what snapshots share once. */
export function splitSnapshot(snapshot: Snapshot): SnapshotParts {
  const contents = contentsOf(snapshot);
  const frames = concatenate(contents.position.frames);
  return { ...outlineOf(contents), frames, buffers: contents.buffers.map(({ pieces }) => pieces) };
}

/** Trusts the parts no more than `Snapshot.fromBytes` trusts bytes. It keeps the arrays, which must not change. */
export function joinSnapshot(parts: SnapshotParts): Snapshot {
  const { steps, repeat, turn, next, ...header } = readOutline(parts);
  const frameBytes = 4 * steps[turn % steps.length]!.program.frameWords;
  const buffers = header.buffers.map((buffer, i) => ({ ...buffer, pieces: parts.buffers[i] ?? [] }));
  const isWhole = buffers.every(
    ({ type, length, pieces }) =>
      pieces.every((piece) => piece.length % type.size === 0) &&
      pieces.reduce((sum, piece) => sum + piece.length, 0) === length * type.size,
  );
  if (!isWhole || buffers.length !== parts.buffers.length || parts.frames.length !== header.frames * frameBytes) {
    throw new SnapshotError('the snapshot is invalid: its parts do not have the sizes that its header states');
  }
  const frames = framesIn(parts.frames, frameBytes);
  return snapshotOf({ steps, repeat, position: { turn, next, frames }, buffers });
}
