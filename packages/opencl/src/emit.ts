/** Prints a lowered kernel as OpenCL C 1.2. */
import {
  type Address,
  type Atomic,
  type AtomicOp,
  type BufferMemory,
  type ConstantMemory,
  contains,
  type Dialect,
  definitionsUsedBy,
  findFencedResults,
  type IrKernel,
  joinSections,
  type Load,
  type Memory,
  memoryName,
  printKernel,
  type Register,
  type Spell,
  type Store,
  visit,
} from '@lockstep-gpu/compiler';
import type { DeviceInfo, Target } from '@lockstep-gpu/core';
import { isOnStopWord, smOf } from '@lockstep-gpu/native';
import { matrixPrimitives } from './emit-matrix.ts';
import { literal, NVIDIA_OPS, PORTABLE_OPS, PTX_FUNCTIONS, TYPES } from './emit-ops.ts';
import { hasConditionalBarrier, printResumable } from './emit-resumable.ts';
import { tileProductAsm } from './emit-tile-product.ts';

export { openclNativeOps } from './emit-ops.ts';

const SPACES = { buffer: 'global', shared: 'local', local: 'private', constant: 'constant' } as const;
const FENCES = { shared: 'CLK_LOCAL_MEM_FENCE', all: 'CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE' } as const;
const ATOMICS: Partial<Record<AtomicOp, string>> = { store: 'xchg', exchange: 'xchg', compareExchange: 'cmpxchg' };

const vectorType = (type: keyof typeof TYPES, lanes = 1) => TYPES[type] + (lanes > 1 ? lanes : '');
const isReadOnly = (memory: Memory) => memory.space === 'constant' || (memory.space === 'buffer' && !memory.writable);

/** Buffers are addressed in 64 bits. The other memories are small, so only a huge offset can overflow an int. */
function byteOffset({ index, stride, offset }: Address, wide: boolean, spell: Spell): string {
  if (index.kind === 'constant') return String(BigInt(index.value) * BigInt(stride) + BigInt(offset));
  const scaled = `${wide || Math.abs(offset) >= 2 ** 30 ? '(long)' : ''}${spell(index)} * ${stride}`;
  return offset ? `(${scaled} ${offset < 0 ? '-' : '+'} ${Math.abs(offset)})` : scaled;
}

/** `aliasTypes` collects the types through which memory is reached, and `definitions` the functions that it calls. */
function createDialect(kernel: IrKernel, target: Target, aliasTypes: Set<string>, definitions: Set<string>): Dialect {
  const { vendor, features, architecture } = target;
  const memories = new Map(kernel.memories.map((memory) => [memory.id, memory]));
  const pointer = (address: Address, type: string, spell: Spell) => {
    const memory = memories.get(address.memory)!;
    const space = SPACES[memory.space];
    const start = memory.space === 'buffer' ? memoryName(memory.id) : `(${space} uchar*)${memoryName(memory.id)}`;
    return `(${space} ${type}*)(${start} + ${byteOffset(address, memory.space === 'buffer' && features.i64, spell)})`;
  };
  const place = ({ address, type }: Load | Store | Atomic, lanes: number, spell: Spell) => {
    const name = vectorType(type, lanes);
    aliasTypes.add(name);
    return `*${pointer(address, `${isReadOnly(memories.get(address.memory)!) ? 'const ' : ''}any_${name}`, spell)}`;
  };
  const atomic = (statement: Atomic, spell: Spell) => {
    const { op, type, address } = statement;
    const memory = memories.get(address.memory)!;
    if (isReadOnly(memory)) return place(statement, 1, spell);
    const target = pointer(address, `volatile ${TYPES[type]}`, spell);
    const args = statement.args.map(spell).join(', ');
    if (type === 'f32') return `ptx_atomic_add_${SPACES[memory.space]}((ulong)${target}, ${args})`;
    if (isOnStopWord('load', statement, kernel, smOf(architecture))) return `ptx_stop_look((ulong)${target})`;
    if (isOnStopWord('max', statement, kernel, smOf(architecture))) return `ptx_stop_raise((ulong)${target}, ${args})`;
    // OpenCL 1.2 has no atomic load or store. NVIDIA defines volatile accesses to be both.
    if (op === 'load') return vendor === 'nvidia' ? `*${target}` : `atomic_or(${target}, 0)`;
    if (op === 'store' && vendor === 'nvidia') return `*${target} = ${args}`;
    return `atomic_${ATOMICS[op] ?? op}(${target}, ${args})`;
  };
  const fenced = findFencedResults(kernel);
  const ordered = ({ id }: Register, call: string) => (fenced.has(id) ? `(ptx_sync_warp(), ${call})` : call);
  return {
    type: vectorType,
    literal,
    ops: vendor === 'nvidia' ? NVIDIA_OPS : PORTABLE_OPS,
    primitives: {
      builtin: ({ name, axis }) => `(int)${name === 'localId' ? 'get_local_id' : 'get_group_id'}(${axis})`,
      argument: ({ word, result }) => `as_${TYPES[result.type]}(words.w[${word}])`,
      load: (load, spell) => place(load, load.results.length, spell),
      store: (store, spell) => {
        const { type, values } = store;
        return `${place(store, values.length, spell)} = (${vectorType(type, values.length)})(${values.map(spell).join(', ')})`;
      },
      atomic,
      barrier: ({ scope }) => `barrier(${FENCES[scope]})`,
      shuffle: ({ result, value, lane }, spell) => ordered(result, `ptx_shuffle(${spell(value)}, ${spell(lane)})`),
      ballot: ({ result, condition }, spell) => ordered(result, `ptx_ballot(${spell(condition)})`),
      tileProduct: tileProductAsm,
      ...(features.asyncCopies &&
        matrixPrimitives(smOf(architecture), definitions, (address, spell) => pointer(address, 'const uchar', spell))),
    },
    constant: (name, type) => `const ${type} ${name}`,
    variable: (name, type) => `${type} ${name}`,
    signature: (name, params, result) =>
      `${result} ${name}(${params.map(([param, type]) => `${type} ${param}`).join(', ') || 'void'})`,
    struct: (name, fields) =>
      `typedef struct { ${fields.map(([field, type]) => `${type} ${field};`).join(' ')} } ${name};`,
    structValue: (name, values) => `(${name}){ ${values.join(', ')} }`,
    block: ['do {', '} while (0);'],
    loop: () => ['for (;;) {', '}'],
  };
}

/**
 * The buffers that may be `restrict`. The word also promises that no other thread's writes are seen, and compilers do
 * move such accesses across barriers, so buffers through which threads can talk go without.
 */
function restrictedBuffers(kernel: IrKernel, buffers: readonly BufferMemory[]): Set<BufferMemory> {
  const fenced = contains(kernel.body, (statement) => statement.kind === 'barrier' && statement.scope === 'all');
  const atomic = new Set<number>();
  visit(kernel.body, (statement) => statement.kind === 'atomic' && atomic.add(statement.address.memory));
  return new Set(
    buffers.filter(
      ({ id, writable, aliasGroup }) => aliasGroup === undefined && !(writable && (fenced || atomic.has(id))),
    ),
  );
}

function declareTable({ id, words }: ConstantMemory): string {
  const values = words.map((word) => `${word >>> 0}u`).join(', ') || '0u';
  return `constant uint ${memoryName(id)}[] __attribute__((aligned(16))) = { ${values} };`;
}

/**
 * The entry point is `entry`. It takes each buffer followed by its offset in bytes as a ulong, then the argument words
 * as one struct.
 */
export function emitOpenCL(kernel: IrKernel, target: Target & Partial<Pick<DeviceInfo, 'driver'>>): string {
  const aliasTypes = new Set<string>();
  const definitions = new Set<string>();
  const onPocl = /portable computing language|pocl/i.test(target.driver ?? '');
  const print = onPocl && hasConditionalBarrier(kernel) ? printResumable : printKernel;
  const { functions, body } = print(kernel, createDialect(kernel, target, aliasTypes, definitions));
  const buffers = kernel.memories.filter((memory) => memory.space === 'buffer');
  const restricted = restrictedBuffers(kernel, buffers);
  const pointerType = (buffer: BufferMemory) => `global ${buffer.writable ? '' : 'const '}uchar*`;
  // A uint2 has a ulong's size and alignment, on the embedded devices that have no ulong.
  const [offsetType, offsetPart] = target.features.i64 ? ['ulong', ''] : ['uint2', '.x'];
  const params = buffers.map(
    (buffer, i) =>
      `${pointerType(buffer)} ${restricted.has(buffer) ? 'restrict ' : ''}b${i}, ${offsetType} b${i}_offset`,
  );
  const scratch = kernel.memories.flatMap((memory) => {
    if (memory.space !== 'shared' && memory.space !== 'local') return [];
    const vectors = Math.ceil((memory.length * memory.elementSize) / 16) || 1;
    return `  ${SPACES[memory.space]} uint4 ${memoryName(memory.id)}[${vectors}];`;
  });
  return joinSections(
    [
      '#pragma OPENCL FP_CONTRACT OFF',
      ...(target.features.f64 ? ['#pragma OPENCL EXTENSION cl_khr_fp64 : enable'] : []),
    ],
    [
      `typedef struct { uint w[${kernel.argumentWords}]; } Words;`,
      // One memory may be reached as several types, which C's aliasing rules would let the compiler reorder.
      ...[...aliasTypes].map((type) => `typedef ${type} __attribute__((may_alias)) any_${type};`),
    ],
    kernel.memories.filter((memory) => memory.space === 'constant').map(declareTable),
    ...definitionsUsedBy([...functions, body].join('\n'), PTX_FUNCTIONS),
    ...definitions,
    ...functions,
    [
      `__attribute__((reqd_work_group_size(${kernel.groupSize.join(', ')})))`,
      `kernel void entry(${[...params, 'Words words'].map((param) => `\n    ${param}`).join(',')}) {`,
      ...scratch,
      ...buffers.map(
        (buffer, i) => `  ${pointerType(buffer)} const ${memoryName(buffer.id)} = b${i} + b${i}_offset${offsetPart};`,
      ),
      body,
      '}',
    ],
  );
}
