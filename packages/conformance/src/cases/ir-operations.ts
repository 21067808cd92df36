/** The operations that TypeScript cannot spell, but that passes and other front ends give a backend. Built as IR. */
import {
  type BufferMemory,
  Builder,
  constant,
  type FloatType,
  type IntegerType,
  layOutArguments,
  type OpName,
  u64,
  type Value,
} from '@lockstep-gpu/compiler';
import { defineKernel, input, output } from '@lockstep-gpu/core';
import type { Case, Context } from '../case.ts';
import { expectValues } from '../expect.ts';
import { narrow, widthOf } from '../numbers.ts';
import { edgeRows } from './operations.ts';

/** From two u64 to an integer of any type, which is stored as a u64. */
interface IrOperation {
  build(ir: Builder, a: Value, b: Value): Value;
  expect(a: bigint, b: bigint): bigint;
}

const wrapped = (type: IntegerType, value: bigint) => BigInt(narrow(type, value));

const onU32 = (op: OpName, arity: number, exact: IrOperation['expect']): IrOperation => ({
  build: (ir, a, b) => ir.op(op, ...[a, b].slice(0, arity).map((value) => ir.convert(value, 'u32'))),
  expect: (a, b) => wrapped('u32', exact(a, b)),
});

/** The float is 24 bits of `a`, scaled by `b` into quarters or up to the edge of the integer's range. */
function truncation(from: FloatType, to: IntegerType): IrOperation {
  const [word, large] = [to.startsWith('u') ? 'u32' : 'i32', 2 ** (widthOf(to) - 24)] as const;
  return {
    build(ir, a, b) {
      const digits = ir.convert(ir.op('shr', ir.convert(a, word), constant('u32', 8)), from);
      const scale = ir.op('select', ir.op('lt', a, b), constant(from, 0.25), constant(from, large));
      return ir.convert(ir.op('mul', digits, scale), to);
    },
    expect: (a, b) => BigInt(Math.trunc(Number(wrapped(word, a) >> 8n) * (a < b ? 0.25 : large))),
  };
}

/** Each float is the low two bits of an operand, with NaN in the place of 3. */
const differs = (type: FloatType): IrOperation => ({
  build(ir, a, b) {
    const floats = [a, b].map((operand) => {
      const bits = ir.op('and', ir.convert(operand, 'i32'), constant('i32', 3));
      return ir.op('select', ir.op('eq', bits, constant('i32', 3)), constant(type, Number.NaN), ir.convert(bits, type));
    });
    return ir.toWords(ir.op('ne', ...floats))[0]!;
  },
  expect: (a, b) => BigInt((a & 3n) !== (b & 3n) || (a & 3n) === 3n),
});

const OPERATIONS: Record<string, IrOperation> = {
  'and/u32': onU32('and', 2, (a, b) => a & b),
  'or/u32': onU32('or', 2, (a, b) => a | b),
  'xor/u32': onU32('xor', 2, (a, b) => a ^ b),
  'not/u32': onU32('not', 1, (a) => ~a),
  'shl/u32': onU32('shl', 2, (a, b) => a << (b & 31n)),
  'xor/bool': {
    build: (ir, a, b) => ir.toWords(ir.op('xor', ir.op('lt', a, b), ir.op('lt', b, constant('u64', 64))))[0]!,
    expect: (a, b) => BigInt(a < b !== b < 64n),
  },
};
for (const from of ['f32', 'f64'] as const) {
  OPERATIONS[`ne/${from}`] = differs(from);
  for (const to of ['i32', 'u32', 'i64', 'u64'] as const) OPERATIONS[`convert.${to}/${from}`] = truncation(from, to);
}

const operations = Object.values(OPERATIONS);
const params = { out: output(u64), operands: input(u64) };

const irOperations = defineKernel({
  name: 'irOperations',
  params,
  translate({ groupSize, subgroupSize, occupancy }) {
    const ir = new Builder();
    const { firstWord, words } = layOutArguments(params);
    const memories = Object.entries(params).map(([name, { access }]): BufferMemory => {
      const writable = access !== 'input';
      return {
        id: ir.id(),
        name,
        space: 'buffer',
        elementSize: 8,
        align: 8,
        writable,
        lengthWord: firstWord.get(name),
      };
    });
    const first = ir.op('mul', ir.builtin('groupId', 0), constant('i32', groupSize[0]));
    const index = ir.op('add', first, ir.builtin('localId', 0));
    const at = (memory: number, columns: number, column: number) => ({
      memory: memories[memory]!.id,
      index,
      stride: 8 * columns,
      offset: 8 * column,
    });
    const [a, b] = [0, 1].map((column) => ir.load(at(1, 2, column), 'u64')[0]!);
    for (const [k, { build }] of operations.entries()) {
      ir.store(at(0, operations.length, k), 'u64', [ir.convert(build(ir, a!, b!), 'u64')]);
    }
    const { body, nextId } = ir;
    const shape = { groupSize, subgroupSize, occupancy, argumentWords: words };
    return { ...shape, name: 'irOperations', checked: true, memories, functions: [], sources: [], body, nextId };
  },
});

const evaluate = ({ device, upload, poisoned, shared }: Context) =>
  shared(async (random) => {
    const rows = edgeRows('u64', random).map(([a, b]) => [a, b] as [bigint, bigint]);
    const out = poisoned(u64, rows.length * operations.length);
    device.launch(irOperations, { out, operands: upload(u64, rows.flat()) }, { threads: rows.length });
    return { rows, results: await out.read() };
  });

export const irOperationCases: Case[] = Object.entries(OPERATIONS).map(([name, { expect }], k) => ({
  address: `ops/ir.${name}`,
  batch: 'ops/ir',
  async run(context) {
    const { rows, results } = await evaluate(context);
    expectValues(
      (row) => `the result for (${rows[row]!.join(', ')})`,
      rows.map((_, row) => results[row * operations.length + k]),
      rows.map(([a, b]) => wrapped('u64', expect(a, b))),
    );
  },
}));
