/** Declares a kernel's memories, and prints the loads, stores and atomics on them. */
import type {
  Address,
  Atomic,
  IrKernel,
  Load,
  Memory,
  Register,
  Store,
  TileProduct,
  Value,
} from '@lockstep-gpu/compiler';
import {
  CLASSES,
  immediate,
  isOnStopWord,
  paddedBytes,
  STOP_LOOK,
  type Surroundings,
  scratchBytes,
  TYPES,
  type Writer,
} from '@lockstep-gpu/native';
import type { Scopes } from './scopes.ts';
import { tensorCopier } from './tensor-copies.ts';

const MAX_STATIC_SHARED_BYTES = 48 * 1024;
/** Tables are global: the constant bank takes a turn for each different address in a subgroup. */
const SPACES = { buffer: 'global', constant: 'global', shared: 'shared', local: 'local' } as const;

/** What a launch must ask for: nothing, or all of the kernel's shared memory. */
export function dynamicSharedBytes(kernel: IrKernel): number {
  const bytes = scratchBytes(kernel, 'shared');
  return bytes > MAX_STATIC_SHARED_BYTES ? bytes : 0;
}

const isUnchanging = (memory: Memory) =>
  memory.space === 'constant' || (memory.space === 'buffer' && !memory.writable && memory.aliasGroup === undefined);
const fitsI32 = (value: number) => value === (value | 0);
const vector = (names: readonly string[]) => (names.length === 1 ? names[0]! : `{${names.join(', ')}}`);
const lanes = ({ length }: readonly unknown[]) => (length === 1 ? '' : `.v${length}`);

export class Memories {
  /** The declarations that go before the entry. */
  readonly globals: string[] = [];
  /** The bytes that the buffers' addresses take at the start of the kernel's parameter. */
  readonly pointerBytes: number = 0;
  readonly #w: Writer;
  readonly #scopes: Scopes;
  readonly #kernel: IrKernel;
  readonly #sm: number;
  readonly #memories = new Map<number, { memory: Memory; base: string }>();

  /** Puts the address of each memory in a register. */
  constructor(w: Writer, scopes: Scopes, kernel: IrKernel, sm: number) {
    this.#w = w;
    this.#scopes = scopes;
    this.#kernel = kernel;
    this.#sm = sm;
    const dynamic = dynamicSharedBytes(kernel) > 0;
    if (dynamic) this.globals.push('.extern .shared .align 16 .b8 dynamic_shared[];');
    let sharedOffset = 0;
    for (const memory of kernel.memories) {
      const symbol = `${memory.space}_${memory.id}`;
      let base: string;
      if (memory.space === 'buffer') {
        const pointer = w.compute('b64', 'ld.param.u64', `[arguments+${this.pointerBytes}]`);
        base = w.compute('b64', 'cvta.to.global.u64', pointer);
        this.pointerBytes += 8;
      } else if (memory.space === 'constant') {
        const words = memory.words.length ? memory.words.map((word) => word >>> 0) : [0];
        this.globals.push(`.global .align 16 .b32 ${symbol}[${words.length}] = {${words.join(', ')}};`);
        base = w.compute('b64', 'mov.u64', symbol);
      } else if (memory.space === 'shared' && dynamic) {
        base = w.compute('b32', 'add.s32', w.compute('b32', 'mov.u32', 'dynamic_shared'), sharedOffset);
        sharedOffset += paddedBytes(memory);
      } else {
        w.emit(`.${memory.space} .align 16 .b8 ${symbol}[${paddedBytes(memory)}]`);
        base = memory.space === 'shared' ? w.compute('b32', 'mov.u32', symbol) : w.compute('b64', 'mov.u64', symbol);
      }
      this.#memories.set(memory.id, { memory, base });
    }
  }

  load({ address, type, results, guard }: Load): void {
    const { memory } = this.#memories.get(address.memory)!;
    const opcode = `ld.${SPACES[memory.space]}${isUnchanging(memory) ? '.nc' : ''}${lanes(results)}.${TYPES[type]}`;
    const names = results.map((result) => this.#w.name(result));
    this.#access(guard, results, opcode, vector(names), this.address(address));
  }

  store({ address, type, values, guard }: Store): void {
    const opcode = `st.${this.#space(address)}${lanes(values)}.${TYPES[type]}`;
    const names = values.map((value) => this.#w.inRegister(value));
    this.#access(guard, [], opcode, this.address(address), vector(names));
  }

  /** Where `resultUsed` is false, a reduction spares the round trip. */
  atomic(s: Atomic, resultUsed: boolean): void {
    const { address, type, op, args, result, guard } = s;
    const space = this.#space(address);
    const target = this.address(address);
    const operands = args.map((arg) => this.#w.inRegister(arg));
    const order = space === 'global' && this.#sm >= 70 ? 'relaxed.gpu' : 'volatile';
    const swap = op === 'exchange' ? 'exch' : op === 'compareExchange' ? 'cas' : undefined;
    const onBits = swap || op === 'and' || op === 'or' || op === 'xor';
    // Only for an unsigned add of 1 does the assembler merge the lanes that share an address.
    const operandType = op === 'add' && type === 'i32' ? 'u32' : TYPES[type];
    const operation = `${space}.${swap ?? op}.${onBits ? 'b32' : operandType}`;
    if (!result) this.#access(guard, [], `st.${order}.${space}.b32`, target, ...operands);
    else if (isOnStopWord('load', s, this.#kernel, this.#sm))
      this.#access(guard, [result], STOP_LOOK.instruction, result, target);
    else if (op === 'load') this.#access(guard, [result], `ld.${order}.${space}.b32`, result, target);
    else if (resultUsed || swap) this.#access(guard, [result], `atom.${operation}`, result, target, ...operands);
    else this.#access(guard, [], `red.${operation}`, target, ...operands);
  }

  /** For the tile product that comes at this place among the kernel's. */
  surroundingsOf(s: TileProduct, place: number): Surroundings {
    const w = this.#w;
    const mayBeWritten = [s.a, s.b].some(({ memory }) => !isUnchanging(this.#memories.get(memory)!.memory));
    return {
      workspace: this.#memories.get(s.sums)!.base,
      args: s.args.map((arg) => w.inRegister(arg)),
      createCopier: tensorCopier(w, s, place, mayBeWritten),
      count: (count) => {
        if (typeof count === 'number') return w.compute('b32', 'mov.u32', count);
        const word = w.compute('b32', 'ld.param.u32', `[arguments+${this.pointerBytes + 4 * count.word}]`);
        return w.compute('b32', 'mul.lo.s32', word, count.factor);
      },
    };
  }

  #access(
    guard: Value | undefined,
    results: readonly Register[],
    opcode: string,
    ...operands: (Value | string)[]
  ): void {
    const w = this.#w;
    for (const result of guard ? results : []) {
      w.emit(`mov.${CLASSES[result.type]}`, result, immediate({ type: result.type, value: 0 }));
    }
    w.when(guard, true, () => w.emit(opcode, ...operands));
  }

  #space({ memory }: Address) {
    return SPACES[this.#memories.get(memory)!.memory.space];
  }

  /** `[register+offset]`. Accesses that differ only in their offset share the register. */
  address({ memory: id, index, stride, offset }: Address): string {
    const w = this.#w;
    const { memory, base } = this.#memories.get(id)!;
    const narrow = memory.space === 'shared';
    let register = base;
    let bytes = offset;
    if (index.kind === 'constant') {
      bytes += Number(index.value) * stride;
    } else {
      register = this.#scopes.once(`${id} ${index.id} ${stride}`, index, () => {
        if (narrow) return w.compute('b32', 'mad.lo.s32', index, stride | 0, base);
        // The assembler makes one machine instruction of this pair, but two of `mad.wide`.
        if (fitsI32(stride)) return w.compute('b64', 'add.s64', base, w.compute('b64', 'mul.wide.s32', index, stride));
        return w.compute('b64', 'mad.lo.s64', w.compute('b64', 'cvt.s64.s32', index), stride, base);
      });
    }
    if (narrow) bytes |= 0;
    if (!fitsI32(bytes)) return `[${w.compute('b64', 'add.s64', register, bytes)}]`;
    return bytes ? `[${register}+${bytes}]` : `[${register}]`;
  }
}
