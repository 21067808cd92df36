/**
 * Gathers commands into batches: a submit costs as much as several dispatches. A batch runs whole or, if WebGPU finds
 * fault with any of it, not at all, and then every command in it is reported as failed.
 */
import type { Dim3 } from '@lockstep-gpu/compiler';
import { type ByteRange, type CommandFailure, DeviceLostError, type Ticket } from '@lockstep-gpu/core';
import { waitForGpu } from '#gpu';
import type { NativeProgram } from './native-program.ts';
import {
  type Allocation,
  collectError,
  type Program,
  type Resource,
  SLOT_WORDS,
  Usage,
  watchForErrors,
} from './resources.ts';

export const BATCH_COMMANDS = 256;
/** A mebibyte, which holds some 4,000 launches. */
const BATCH_WORDS = 2 ** 18;
/** The longest write that may go among the words. */
export const SMALL_WRITE_BYTES = 2 ** 16;
/** The most that one command needs: such a write, with a launch for the part of a word at each end. */
const COMMAND_WORDS = SMALL_WRITE_BYTES / 4 + 2 * SLOT_WORDS;

type Ranges = readonly ByteRange<Allocation>[];

interface Batch {
  readonly id: number;
  /** Names the resources that it is set apart for. */
  readonly suspects: string;
  readonly tickets: Ticket[];
  /** Those whose creation may yet turn out to have failed. */
  readonly unproven: Resource[];
  readonly beforeSubmit: (() => void)[];
  readonly afterSubmit: (() => Promise<void> | void)[];
  encoder?: GPUCommandEncoder;
  pass?: GPUComputePassEncoder;
  /** The one whose pipeline the pass has set. */
  program?: Program | NativeProgram;
  usedWords: number;
}

const suspectName = (resource: Resource | undefined) => (resource?.isolations ? `${resource.id},` : '');

export class Batcher {
  /** Called when a command has been opened. */
  onBegin: (() => void) | undefined;
  readonly #device: GPUDevice;
  readonly #queue: GPUQueue;
  /** Every batch overwrites this buffer, which is safe because the queue orders that after the batch before. */
  readonly #wordBuffer: GPUBuffer;
  readonly #words = new Uint32Array(BATCH_WORDS);
  /** Dawn converts a plain array faster than a typed one. */
  readonly #dynamicOffset = [0];
  #batch: Batch | undefined;
  #batchCount = 0;
  #commandLimit = BATCH_COMMANDS;
  #flushScheduled = false;
  /** Resolves once the outcome of every submitted batch is known. */
  #settled: Promise<unknown> = Promise.resolve();
  #failures: CommandFailure[] = [];
  #lost: DeviceLostError | undefined;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#queue = device.queue;
    const usage = Usage.uniform | Usage.copySource | Usage.copyTarget;
    this.#wordBuffer = device.createBuffer({ size: this.#words.byteLength, usage });
    device.lost.then(({ message }) => this.#lose(message));
  }

  assertAlive(): void {
    if (this.#lost) throw this.#lost;
  }

  /** Opens a command, which may then record. False if it has already failed, because something that it uses has. */
  begin(ticket: Ticket, ranges: Ranges, program?: Resource): boolean {
    this.assertAlive();
    let error = program?.failure;
    let suspects = suspectName(program);
    for (const { allocation } of ranges) {
      error ??= allocation.failure;
      if (allocation.isolations) suspects += suspectName(allocation);
    }
    if (error) {
      this.#failures.push({ ticket, error });
      return false;
    }
    const open = this.#batch;
    const isFull = open && (open.tickets.length >= this.#commandLimit || open.usedWords > BATCH_WORDS - COMMAND_WORDS);
    if (isFull || open?.suspects !== suspects) this.flush();
    const batch = this.#batch ?? this.#open(suspects);
    batch.tickets.push(ticket);
    if (program) this.#use(batch, program);
    for (const { allocation } of ranges) this.#use(batch, allocation);
    this.onBegin?.();
    return true;
  }

  /** Submits the commands that `enqueue` opens as one batch, as far as their words fit. */
  together(enqueue: () => void): void {
    this.#commandLimit = Number.POSITIVE_INFINITY;
    try {
      enqueue();
    } finally {
      this.#commandLimit = BATCH_COMMANDS;
    }
  }

  get isOpen(): boolean {
    return this.#batch !== undefined;
  }

  /** Whether the batch that is still being recorded uses it. */
  holds(allocation: Allocation): boolean {
    return allocation.batch === this.#batch?.id;
  }

  /** The encoder, between passes. */
  encoder(): GPUCommandEncoder {
    const batch = this.#batch!;
    batch.pass?.end();
    batch.pass = undefined;
    batch.program = undefined;
    batch.encoder ??= this.#device.createCommandEncoder();
    return batch.encoder;
  }

  /** The shader sees `words`, then the byte offset of each range. */
  dispatch(program: Program, ranges: Ranges, words: ArrayLike<number>, groups: Dim3): void {
    const batch = this.#batch!;
    const slot = batch.usedWords;
    const count = program.bindings.words;
    this.#words.set(words, slot);
    for (let i = 0; i < ranges.length; i++) this.#words[slot + count - ranges.length + i] = ranges[i]!.byteOffset;
    batch.usedWords += Math.ceil(count / SLOT_WORDS) * SLOT_WORDS;

    const pass = this.#passFor(program);
    this.#dynamicOffset[0] = slot * 4;
    pass.setBindGroup(0, program.bindGroup(this.#wordBuffer, ranges), this.#dynamicOffset);
    if (groups[1] === 1 && groups[2] === 1) pass.dispatchWorkgroups(groups[0]);
    else pass.dispatchWorkgroups(groups[0], groups[1], groups[2]);
  }

  dispatchNative(program: NativeProgram, ranges: Ranges, words: Uint32Array, groups: Dim3): void {
    const batch = this.#batch!;
    const pass = this.#passFor(program);
    program.writeUniforms(words, this.#words, batch.usedWords);
    program.bind(pass, this.#wordBuffer, batch.usedWords, ranges);
    batch.usedWords += program.uniformWords;
    pass.dispatchWorkgroups(groups[0], groups[1], groups[2]);
  }

  /** Unlike the queue's write, this keeps its place among the batch's commands. */
  write(buffer: GPUBuffer, byteOffset: number, bytes: Uint8Array): void {
    const batch = this.#batch!;
    new Uint8Array(this.#words.buffer).set(bytes, batch.usedWords * 4);
    this.encoder().copyBufferToBuffer(this.#wordBuffer, batch.usedWords * 4, buffer, byteOffset, bytes.length);
    batch.usedWords += Math.ceil(bytes.length / 4 / SLOT_WORDS) * SLOT_WORDS;
  }

  beforeSubmit(action: () => void): void {
    this.#batch!.beforeSubmit.push(action);
  }

  /** `finish` waits for what `action` returns. If that rejects though the batch was valid, the device is gone. */
  afterSubmit(action: () => Promise<void> | void): void {
    this.#batch!.afterSubmit.push(action);
  }

  flush(): void {
    const batch = this.#batch;
    if (!batch) return;
    for (const action of batch.beforeSubmit) action();
    if (batch.usedWords) this.#queue.writeBuffer(this.#wordBuffer, 0, this.#words, 0, batch.usedWords);
    this.#queue.submit(batch.encoder ? [this.encoder().finish()] : []);
    this.#batch = undefined;
    const outcome = this.#settle(batch, collectError(this.#device, 'a batch of commands'));
    this.#settled = this.#settled.then(() => outcome);
  }

  finish(): Promise<readonly CommandFailure[]> {
    this.flush();
    const idle = waitForGpu(this.#queue.onSubmittedWorkDone()).catch((error: Error) => this.#lose(error.message));
    this.#settled = this.#settled.then(() => idle);
    return this.#settled.then(() => {
      this.assertAlive();
      return this.#failures.splice(0);
    });
  }

  #passFor(program: Program | NativeProgram): GPUComputePassEncoder {
    const batch = this.#batch!;
    const pass = batch.pass ?? this.encoder().beginComputePass();
    batch.pass = pass;
    if (batch.program !== program) pass.setPipeline(program.pipeline);
    batch.program = program;
    return pass;
  }

  #lose(reason: string): void {
    this.#lost ??= new DeviceLostError(`the WebGPU device was lost (${reason.trim()}). Open it again to carry on.`);
  }

  #open(suspects: string): Batch {
    watchForErrors(this.#device);
    if (!this.#flushScheduled) {
      this.#flushScheduled = true;
      queueMicrotask(() => {
        this.#flushScheduled = false;
        this.flush();
      });
    }
    this.#batch = {
      id: ++this.#batchCount,
      suspects,
      tickets: [],
      unproven: [],
      beforeSubmit: [],
      afterSubmit: [],
      usedWords: 0,
    };
    return this.#batch;
  }

  #use(batch: Batch, resource: Resource): void {
    if (resource.batch === batch.id) return;
    resource.batch = batch.id;
    if (resource.verdict) batch.unproven.push(resource);
    if (resource.isolations) resource.isolations--;
  }

  async #settle({ tickets, unproven, afterSubmit }: Batch, refusal: Promise<Error | undefined>): Promise<void> {
    const actions = await Promise.allSettled(afterSubmit.map((action) => action()));
    await Promise.all(unproven.map(({ verdict }) => verdict));
    const error = unproven.find(({ failure }) => failure)?.failure ?? (await refusal);
    const broken = actions.find((action) => action.status === 'rejected');
    if (error) for (const ticket of tickets) this.#failures.push({ ticket, error });
    else if (broken) this.#lose(String(broken.reason));
  }
}
