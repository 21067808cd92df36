/** Which parts of the IR a kernel has, and which there are. */
import {
  type IrKernel,
  laneCountOf,
  OPS,
  operandType,
  type Statement,
  type ValueType,
  visit,
} from '@lockstep-gpu/compiler';

/** Those that the generator does not write. The conformance suite covers them. */
type MatrixKind = 'mma' | 'spread' | 'matrixLoad' | 'copy' | 'commitCopies' | 'waitCopies' | 'tileProduct';

const KINDS = {
  op: true,
  builtin: true,
  argument: true,
  declare: true,
  get: true,
  set: true,
  load: true,
  store: true,
  atomic: true,
  barrier: true,
  shuffle: true,
  ballot: true,
  broadcast: true,
  check: true,
  log: true,
  call: true,
  if: true,
  block: true,
  loop: true,
  break: true,
  return: true,
} satisfies Record<Exclude<Statement['kind'], MatrixKind>, true>;

const ACCESS_TYPES = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64', 'f32', 'f64'];
const ATOMICS = ['load', 'store', 'exchange', 'compareExchange', 'add', 'min', 'max'];

function operationParts(): string[] {
  return Object.entries(OPS).flatMap(([op, { types, result }]) =>
    types.flatMap((type) => {
      if (typeof result === 'string') return [`${op}.${type}`];
      const isAllowed = (to: ValueType) => to !== type && (op !== 'bitcast' || to.slice(1) === type.slice(1));
      return result.filter(isAllowed).map((to) => `${op}.${type}.${to}`);
    }),
  );
}

export const ALL_PARTS: readonly string[] = [
  ...Object.keys(KINDS),
  ...operationParts(),
  ...['load', 'store'].flatMap((kind) => [
    ...['buffer', 'shared', 'local'].flatMap((space) => ACCESS_TYPES.map((type) => `${kind}.${space}.${type}`)),
    `${kind}.x2`,
    `${kind}.x4`,
  ]),
  ...ACCESS_TYPES.slice(4).map((type) => `load.constant.${type}`),
  ...['i32', 'u32', 'f32'].flatMap((type) => ATOMICS.map((op) => `atomic.${op}.${type}`)),
  ...['i32', 'u32'].flatMap((type) => ['and', 'or', 'xor'].map((op) => `atomic.${op}.${type}`)),
];

export function addParts(parts: Set<string>, { body, memories }: IrKernel): void {
  const spaces = new Map(memories.map(({ id, space }) => [id, space]));
  visit(body, (s) => {
    parts.add(s.kind);
    if (s.kind === 'op') {
      const choice = typeof OPS[s.op].result === 'string' ? '' : `.${s.result.type}`;
      parts.add(`${s.op}.${operandType(s.op, s.args)}${choice}`);
    } else if (s.kind === 'atomic') {
      parts.add(`atomic.${s.op}.${s.type}`);
    } else if (s.kind === 'load' || s.kind === 'store') {
      parts.add(`${s.kind}.${spaces.get(s.address.memory)}.${s.type}`);
      parts.add(`${s.kind}.x${laneCountOf(s)}`);
    }
  });
}
