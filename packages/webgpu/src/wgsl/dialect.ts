import {
  type Address,
  type Atomic,
  type Dialect,
  type IrKernel,
  type Load,
  memoryName,
  type Spell,
  type Store,
  type Value,
} from '@lockstep-gpu/compiler';
import { type Layout, locate } from './layout.ts';
import { literal, OPS } from './ops.ts';

const AXES = 'xyzw';
const type = (scalar: string, lanes = 1) => (lanes > 1 ? `vec${lanes}<${scalar}>` : scalar);
const cast = (value: string, from: string, to: string, lanes = 1) =>
  from === to ? value : `bitcast<${type(to, lanes)}>(${value})`;

const lanesDefinition = (lanes: number) => {
  const each = (part: (lane: number) => string) => Array.from({ length: lanes }, (_, lane) => part(lane)).join(', ');
  return `struct Lanes${lanes} { @align(${4 * lanes}) lane: array<u32, ${lanes}> }
fn to_lanes${lanes}(v: vec${lanes}<u32>) -> Lanes${lanes} { return Lanes${lanes}(array(${each((i) => `v.${AXES[i]}`)})); }
fn from_lanes${lanes}(v: Lanes${lanes}) -> vec${lanes}<u32> { return vec${lanes}(${each((i) => `v.lane[${i}]`)}); }`;
};
export const LANES_DEFINITIONS = { Lanes2: lanesDefinition(2), Lanes4: lanesDefinition(4) };

/** WGSL's compare-exchange may fail for no reason; the IR's may not. */
const strongExchange = (name: string, memory: string, word: string) =>
  `fn ${name}(index: i32, expected: ${word}, value: ${word}) -> ${word} {
  loop {
    let result = atomicCompareExchangeWeak(&${memory}[index], expected, value);
    if (result.exchanged | (result.old_value != expected)) { return result.old_value; }
  }
}`;

/** For `min` and `max` on a memory that is declared with the other signedness. */
const foreignOrder = (name: string, memory: string, word: string, { op, type: order }: Atomic) =>
  `fn ${name}(index: i32, value: ${word}) -> ${word} {
  loop {
    let old = atomicLoad(&${memory}[index]);
    let best = ${word}(${op}(${order}(old), ${order}(value)));
    if (best == old || atomicCompareExchangeWeak(&${memory}[index], old, best).exchanged) { return old; }
  }
}`;

/** `helpers` collects the functions that the printed statements call. */
export function createDialect(
  kernel: IrKernel,
  layouts: ReadonlyMap<number, Layout>,
  trips: ReadonlyMap<number, Value>,
  helpers: Set<string>,
): Dialect {
  const memories = new Map(kernel.memories.map((memory) => [memory.id, memory]));
  const resolve = (address: Address, spell: Spell) => {
    const layout = layouts.get(address.memory)!;
    const { element, lane } = locate(address, memories.get(address.memory)!, layout, spell);
    const laneSuffix = layout.lanes === 1 ? '' : `${layout.kind === 'struct' ? '.lane' : ''}[${lane}]`;
    return { ...layout, element, laneSuffix, place: `${memoryName(address.memory)}[${element}]` };
  };

  const load = (
    { address, type: result }: Load | Atomic,
    lanes: number,
    uniform: boolean | undefined,
    spell: Spell,
  ) => {
    const { kind, word, place, laneSuffix } = resolve(address, spell);
    let value = uniform ? `workgroupUniformLoad(&${place})` : kind === 'atomic' ? `atomicLoad(&${place})` : place;
    if (lanes === 1) value += laneSuffix;
    else if (kind === 'struct') value = `from_lanes${lanes}(${value})`;
    return cast(value, word, result, lanes);
  };

  const store = ({ address, type: source, values }: Store, spell: Spell) => {
    const { kind, word, place, laneSuffix } = resolve(address, spell);
    const lanes = values.length;
    const list = values.map(spell).join(', ');
    const value = cast(lanes === 1 ? list : `vec${lanes}(${list})`, source, word, lanes);
    if (kind === 'atomic') return `atomicStore(&${place}, ${value})`;
    if (lanes === 1) return `${place}${laneSuffix} = ${value}`;
    return `${place} = ${kind === 'struct' ? `to_lanes${lanes}(${value})` : value}`;
  };

  const atomic = (statement: Atomic, spell: Spell) => {
    const { op, address, type: operand } = statement;
    if (op === 'load') return load(statement, 1, false, spell);
    const { word, place, element } = resolve(address, spell);
    const args = statement.args.map((arg) => cast(spell(arg), operand, word)).join(', ');
    if (op === 'store') return `atomicStore(&${place}, ${args})`;
    if (op !== 'compareExchange' && (operand === word || (op !== 'min' && op !== 'max'))) {
      return cast(`atomic${op[0]!.toUpperCase()}${op.slice(1)}(&${place}, ${args})`, word, operand);
    }
    const memory = memoryName(address.memory);
    const name = `${op}_${memory}`;
    helpers.add((op === 'compareExchange' ? strongExchange : foreignOrder)(name, memory, word, statement));
    return cast(`${name}(${element}, ${args})`, word, operand);
  };

  return {
    type,
    literal,
    ops: OPS,
    primitives: {
      // WGSL counts a local id as varying even on an axis of one thread.
      builtin: ({ name, axis }) =>
        name === 'localId' && kernel.groupSize[axis] === 1 ? '0i' : `i32(${name}.${AXES[axis]})`,
      argument: ({ word, result }) => cast(`words[${word >> 2}].${AXES[word & 3]}`, 'u32', result.type),
      load: (statement, spell) => load(statement, statement.results.length, statement.uniform, spell),
      store,
      atomic,
      barrier: ({ scope }) => (scope === 'all' ? 'storageBarrier(); workgroupBarrier()' : 'workgroupBarrier()'),
      shuffle: ({ value, lane }, spell) => `subgroupShuffle(${spell(value)}, ${spell(lane)})`,
      ballot: ({ condition }, spell) => `subgroupBallot(${spell(condition)}).x`,
    },
    constant: (name) => `let ${name}`,
    variable: (name, scalar) => `var ${name}: ${scalar}`,
    signature: (name, params, result) =>
      `fn ${name}(${params.map((param) => param.join(': ')).join(', ')}) -> ${result}`,
    struct: (name, fields) => `struct ${name} { ${fields.map((field) => field.join(': ')).join(', ')} }`,
    structValue: (name, values) => `${name}(${values.join(', ')})`,
    // A loop that runs once would do too, but the driver would give it a counter.
    block: ['switch 0 { default {', '} }'],
    loop(label, spell) {
      const count = trips.get(label);
      return [count ? `for (var left${label} = ${spell(count)}; left${label} > 0u; left${label}--) {` : 'loop {', '}'];
    },
  };
}
