/** What the shared C++ exports from each addon. */
import type { Dim3, LaunchCount } from '@lockstep-gpu/compiler';
import type { KernelResources, NativeKernel } from '@lockstep-gpu/core';

/** A call that the driver refused. */
export interface NativeFailure {
  readonly call: string;
  readonly code: number;
  /** The compiler's output, or empty. */
  readonly log: string;
  /** The bytes asked for by an allocation, or the kernel's own limit on its group; else 0. */
  readonly amount: number;
}

export interface NativeReport extends NativeFailure {
  /** Absent when the device is lost. */
  readonly ticket?: number;
  readonly program?: number;
}

export interface Description {
  readonly figures: Partial<KernelResources>;
  readonly binary: Uint8Array;
}

/** Three axes of a buffer, as CUDA's tensor copy engine is told of them. All but `elementBytes` counts elements. */
export interface TensorMap {
  /** Its place among the launch's buffers. */
  readonly buffer: number;
  /** The driver's number for it. */
  readonly dataType: number;
  readonly elementBytes: number;
  readonly offset: LaunchCount;
  readonly sizes: readonly [LaunchCount, LaunchCount, LaunchCount];
  /** Of the second and third axes. */
  readonly strides: readonly [LaunchCount, LaunchCount];
  /** What one copy moves. */
  readonly box: Dim3;
}

/** Text to replace throughout the binary that the driver makes of a source, which is then built again. It must occur. */
export interface Patch {
  readonly from: string;
  readonly to: string;
}

type ProgramShape = [
  x: number,
  y: number,
  z: number,
  dynamicSharedBytes: number,
  tensorMaps: readonly TensorMap[],
  patches: readonly Patch[],
];

export interface NativeQueue {
  /** Copies the command array, and the bytes of a Write or CreateGraph, to the queue's thread. */
  submit(bytes?: Uint8Array): void;
  /** What a Wait on another queue names this one by. */
  progress(): number;
  /** These give the id by which commands name the thing, on any queue of the device. They make no driver call. */
  declareAllocation(byteLength: number, foreignAddress?: bigint): number;
  declarePinned(byteLength: number): { readonly id: number; readonly buffer: ArrayBuffer } | undefined;
  declareProgram(source: string, binary: Uint8Array, ...shape: ProgramShape): number;
  declareNative(kernel: NativeKernel): number;
  addressOf(allocation: number): bigint;
  /** Tells the garbage collector of more memory, or less, that collecting objects could free. */
  addPressure(bytes: number): void;
  /** The driver's status for the Allocate just submitted; 0 also if the thread cannot get to it at once. */
  allocationStatus(): number;
  /** Takes the next reply, putting its bytes in `into`: undefined if none comes in time, null if nothing failed. */
  takeReply(
    into: Uint8Array | undefined,
    patienceMicroseconds: number,
  ): NativeReport[] | Description | null | undefined;
  /** Asks for one call of `wake`, and keeps the process alive until a reply is taken. */
  wakeOnReply(): void;
  /** Ends the thread without running what is left. Later commands are ignored. */
  abandon(release: boolean): void;
}

export interface QueueAddon<Device> {
  /** The most bytes that one Write or Read may move. */
  readonly chunkBytes: number;
  readonly Queue: new (
    device: Device,
    spinMicroseconds: number,
    command: Float64Array,
    wake: () => void,
    /** A queue of the device, if that is already open. */
    sibling: NativeQueue | undefined,
    isUrgent: boolean,
  ) => NativeQueue;
}
