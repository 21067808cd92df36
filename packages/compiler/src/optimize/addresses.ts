import { constant, sizeOf } from '../ir/scalars.ts';
import type { Address, Body, IrKernel, Memory } from '../ir/types.ts';
import { isAccess, mapBodies } from '../ir/walk.ts';
import { eliminateDeadCode } from './dead-code.ts';
import { exactRange, isWithin, type Range, rangeOfType, shifted } from './intervals.ts';
import { analyzeRanges } from './ranges.ts';
import { Definitions, mapKernelBodies, numberOf } from './values.ts';

const I32 = rangeOfType('i32');
/** Both stay well inside an instruction's immediate. */
const LARGEST_OFFSET = 2 ** 23;
const LARGEST_STRIDE = 2 ** 16;
const MOST_STEPS = 4;

/** The indices that keep an access inside its memory. */
function validIndices(memory: Memory, { stride, offset }: Address, size: number): Range {
  const bytes = (memory.space === 'buffer' ? I32[1] : memory.length) * memory.elementSize;
  return [
    Math.max(Math.ceil(-offset / stride), I32[0]),
    Math.min(Math.floor((bytes - size - offset) / stride), I32[1]),
  ];
}

/**
 * Moves constant terms and factors of each index into its address, where hardware adds them for free. An index wraps
 * and an address does not, so this relies on accesses being in range: run it after bounds checks have been added.
 */
export function foldAddresses(kernel: IrKernel): IrKernel {
  const definitions = Definitions.of(kernel);
  const rangeOf = analyzeRanges(kernel);
  const memories = new Map(kernel.memories.map((memory) => [memory.id, memory]));

  const step = (address: Address, size: number): Address | undefined => {
    const { index, stride, offset } = address;
    const definition = definitions.get(index);
    const amount = numberOf(definition?.args[1]);
    if (!definition || amount === undefined || stride <= 0) return undefined;
    const { op } = definition;
    const source = definition.args[0]!;
    const neverWraps = isWithin(exactRange(op, rangeOf(source), [amount, amount]), I32);
    if (op === 'add') {
      const valid = validIndices(memories.get(address.memory)!, address, size);
      const isExact = neverWraps || isWithin(shifted(valid, -amount), I32);
      return isExact ? { ...address, index: source, offset: offset + amount * stride } : undefined;
    }
    const factor = op === 'mul' ? amount : op === 'shl' ? 2 ** (amount % 32) : 0;
    return factor > 0 && neverWraps ? { ...address, index: source, stride: stride * factor } : undefined;
  };

  const fold = (original: Address, size: number): Address => {
    let address = original;
    for (let i = 0; i < MOST_STEPS; i++) {
      const next = step(address, size);
      if (!next || Math.abs(next.offset) >= LARGEST_OFFSET || next.stride > LARGEST_STRIDE) break;
      address = next;
    }
    const offset = (numberOf(address.index) ?? Number.POSITIVE_INFINITY) * address.stride + address.offset;
    return Math.abs(offset) < LARGEST_OFFSET ? { ...address, index: constant('i32', 0), offset } : address;
  };

  const refold = (body: Body): Body =>
    body.map((s) => (isAccess(s) ? { ...s, address: fold(s.address, sizeOf(s.type)) } : mapBodies(s, refold)));
  return eliminateDeadCode(mapKernelBodies(kernel, refold));
}
