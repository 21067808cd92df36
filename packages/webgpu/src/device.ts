import type { Dim3, IrKernel } from '@lockstep-gpu/compiler';
import {
  ArgumentError,
  type BackendDevice,
  type BackendGraph,
  type ByteRange,
  type CommandFailure,
  type GraphCommand,
  type Interop,
  type LoadedKernel,
  type NativeKernel,
  type Ticket,
  type TimeSpan,
} from '@lockstep-gpu/core';
import { Batcher, SMALL_WRITE_BYTES } from './batcher.ts';
import { BYTE_SHADERS, COPY_GROUP_SIZE } from './byte-shaders.ts';
import { NativeProgram } from './native-program.ts';
import { Readback } from './readback.ts';
import { ALLOCATION_USAGE, Allocation, Program, SLOT_WORDS } from './resources.ts';
import { Timer } from './timer.ts';
import { emitWgsl } from './wgsl/emit.ts';

type Range = ByteRange<Allocation>;
type AnyProgram = Program | NativeProgram;

/** Small enough for Dawn to reuse its upload memory, which is several times faster than allocating more. */
const WRITE_CHUNK_BYTES = 2 ** 20;
/** From here on a shader copies: `copyBufferToBuffer` may run at a fifth of the memory's speed. */
const LARGE_COPY_BYTES = 2 ** 20;
const MAX_COPY_GROUPS = 65535;

/** The whole words of a range, as byte offsets. Both are the range's end if it lies inside one word. */
function wholeWords({ byteOffset, byteLength }: Range): [start: number, end: number] {
  const end = byteOffset + byteLength;
  const start = Math.min(Math.ceil(byteOffset / 4) * 4, end);
  return [start, Math.max(start, end - (end % 4))];
}

export class WebGpuDevice implements BackendDevice<Allocation, AnyProgram> {
  readonly interop: Interop<Allocation>;
  readonly time?: (span: TimeSpan, enqueue: () => void) => void;
  readonly #device: GPUDevice;
  readonly #vendor: string;
  readonly #batcher: Batcher;
  readonly #readback: Readback;
  readonly #bytePrograms: Partial<Record<keyof typeof BYTE_SHADERS, Program>> = {};
  /** Every allocation, by its buffer. A buffer that is wrapped twice must be seen to be one. */
  readonly #allocations = new Map<GPUBuffer, Allocation>();
  readonly #isBorrowed: boolean;

  /** A device that `isBorrowed` outlives `close`. */
  constructor(device: GPUDevice, vendor: string, isBorrowed = false) {
    this.#isBorrowed = isBorrowed;
    this.interop = { device, wrap: (buffer, bytes) => this.#wrap(buffer, bytes), handleOf: ({ buffer }) => buffer };
    this.#vendor = vendor;
    this.#device = device;
    this.#batcher = new Batcher(device);
    this.#readback = new Readback(device, this.#batcher);
    let timer: Timer | undefined;
    if (device.features.has('timestamp-query')) {
      this.time = (span, enqueue) => {
        timer ??= new Timer(device, this.#batcher, this.#readback);
        timer.time(span, enqueue);
      };
    }
  }

  allocate(byteLength: number): Allocation {
    this.#batcher.assertAlive();
    return this.#add(new Allocation(this.#device, byteLength));
  }

  free(allocation: Allocation): void {
    // Submitting now, rather than destroying later, lets the very next allocation have the memory.
    if (this.#batcher.holds(allocation)) this.#batcher.flush();
    this.#allocations.delete(allocation.buffer);
    if (!allocation.isForeign) allocation.buffer.destroy();
  }

  write(target: Range, bytes: Uint8Array, ticket: Ticket): void {
    // The queue's writes overtake whatever has not been submitted. A small write joins the batch instead of ending it.
    const isHeld = this.#batcher.holds(target.allocation);
    const joins = isHeld && bytes.length <= SMALL_WRITE_BYTES;
    if (isHeld && !joins) this.#batcher.flush();
    if (!this.#batcher.begin(ticket, [target])) return;
    const [start, end] = wholeWords(target);
    for (let at = start; at < end; at += WRITE_CHUNK_BYTES) {
      // Sends the chunk before, so that its upload memory comes free.
      if (at > start) this.#device.queue.submit([]);
      const chunk = bytes.subarray(at - target.byteOffset, Math.min(at + WRITE_CHUNK_BYTES, end) - target.byteOffset);
      // Dawn crashes on a view of shared memory.
      const unshared = chunk.buffer instanceof ArrayBuffer ? (chunk as Uint8Array<ArrayBuffer>) : new Uint8Array(chunk);
      if (joins) this.#batcher.write(target.allocation.buffer, at, unshared);
      else this.#device.queue.writeBuffer(target.allocation.buffer, at, unshared);
    }
    this.#writePartWords(target, bytes);
  }

  read(source: Range, into: Uint8Array, ticket: Ticket): void {
    if (this.#batcher.begin(ticket, [source])) this.#readback.read(source.allocation.buffer, source.byteOffset, into);
  }

  copy(target: Range, source: Range, ticket: Ticket): void {
    const ranges = [target, source];
    if (!this.#batcher.begin(ticket, ranges)) return;
    const { allocation, byteOffset, byteLength } = target;
    const inPlace = allocation === source.allocation;
    const lowBits = (byteOffset | source.byteOffset | byteLength) & 15;
    if (inPlace || lowBits % 4 || byteLength >= LARGE_COPY_BYTES) {
      const unit = lowBits ? 4 : 16;
      const groups = Math.min(Math.ceil(byteLength / unit / COPY_GROUP_SIZE), MAX_COPY_GROUPS);
      this.#batcher.dispatch(
        this.#byteProgram(`${inPlace ? 'copyInPlace' : 'copy'}${unit}`),
        ranges,
        [byteLength],
        [groups, 1, 1],
      );
    } else {
      const from = source.allocation.buffer;
      this.#batcher.encoder().copyBufferToBuffer(from, source.byteOffset, allocation.buffer, byteOffset, byteLength);
    }
  }

  clear(target: Range, ticket: Ticket): void {
    if (!this.#batcher.begin(ticket, [target])) return;
    const [start, end] = wholeWords(target);
    if (end > start) this.#batcher.encoder().clearBuffer(target.allocation.buffer, start, end - start);
    this.#writePartWords(target);
  }

  compile(kernel: IrKernel): Program {
    this.#batcher.assertAlive();
    return new Program(this.#device, `kernel ${JSON.stringify(kernel.name)}`, emitWgsl(kernel, this.#vendor));
  }

  load(kernel: NativeKernel): LoadedKernel<NativeProgram> {
    this.#batcher.assertAlive();
    const binding = { alignment: SLOT_WORDS * 4, allowsAliases: false, seesLengths: true };
    return { program: new NativeProgram(this.#device, kernel), binding };
  }

  launch(program: AnyProgram, buffers: readonly Range[], words: Uint32Array, groups: Dim3, ticket: Ticket): void {
    if (!this.#batcher.begin(ticket, buffers, program)) return;
    if (program instanceof Program) this.#batcher.dispatch(program, buffers, words, groups);
    else this.#batcher.dispatchNative(program, buffers, words, groups);
  }

  createGraph(commands: readonly GraphCommand<Allocation, AnyProgram>[]): BackendGraph {
    const enqueue = (ticket: Ticket) => {
      for (const command of commands) {
        if (command.kind === 'clear') this.clear(command.target, ticket);
        else if (command.kind === 'copy') this.copy(command.target, command.source, ticket);
        else this.launch(command.program, command.buffers, command.words, command.groups, ticket);
      }
    };
    return { launch: (_, ticket) => this.#batcher.together(() => enqueue(ticket)), free() {} };
  }

  finish(): Promise<readonly CommandFailure[]> {
    return this.#batcher.finish();
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.finish()]);
    for (const allocation of this.#allocations.values()) this.free(allocation);
    this.#readback.empty();
    if (this.#isBorrowed) return;
    this.#device.destroy();
    await this.#device.lost;
  }

  #add(allocation: Allocation): Allocation {
    this.#allocations.set(allocation.buffer, allocation);
    return allocation;
  }

  /** Shaders bind the whole buffer, and may see it as vectors of 16 bytes. */
  #wrap(handle: unknown, byteLength: number): Allocation {
    const buffer = Object(handle) as GPUBuffer;
    if (typeof buffer.mapAsync !== 'function') throw new ArgumentError('wrap() takes a GPUBuffer on webgpu');
    if ((buffer.usage & ALLOCATION_USAGE) !== ALLOCATION_USAGE) {
      throw new ArgumentError('wrap(): the GPUBuffer needs the usages STORAGE, COPY_SRC and COPY_DST');
    }
    const { size } = buffer;
    const most = this.#device.limits.maxStorageBufferBindingSize;
    if (size < Math.max(byteLength, 16) || size > most || size % 16 !== 0) {
      throw new ArgumentError(
        `wrap(): the GPUBuffer has ${size} bytes, and needs a multiple of 16 from ${byteLength} to ${most}`,
      );
    }
    return this.#allocations.get(buffer) ?? this.#add(new Allocation(this.#device, size, buffer));
  }

  #byteProgram(name: keyof typeof BYTE_SHADERS): Program {
    this.#bytePrograms[name] ??= new Program(this.#device, 'the shader that moves bytes', BYTE_SHADERS[name]);
    return this.#bytePrograms[name];
  }

  /** Writes the bytes of `target`, or zeros, that lie before and after its whole words. */
  #writePartWords(target: Range, bytes?: Uint8Array): void {
    const { allocation, byteOffset, byteLength } = target;
    const patch = (start: number, end: number) => {
      if (start === end) return;
      let mask = 0;
      let bits = 0;
      for (let at = start; at < end; at++) {
        mask |= 0xff << ((at % 4) * 8);
        bits |= (bytes?.[at - byteOffset] ?? 0) << ((at % 4) * 8);
      }
      const range = { allocation, byteOffset: start, byteLength: end - start };
      this.#batcher.dispatch(this.#byteProgram('patch'), [range], [mask, bits], [1, 1, 1]);
    };
    const [start, end] = wholeWords(target);
    patch(byteOffset, start);
    patch(end, byteOffset + byteLength);
  }
}
