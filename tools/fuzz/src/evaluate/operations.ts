import type { Collective, Expression, IntegerType, Operation, Type, Value } from '../program.ts';
import { FLOAT_OPERATIONS } from './float-operations.ts';
import { INTEGER_OPERATIONS, INTEGERS } from './integer-operations.ts';

const TYPES: readonly Type[] = ['bool', ...INTEGERS, 'f32', 'f64'];

const pickOfThree = (type: Type): Operation => ({
  template: '[$0, $1, $2][$3 % 3]',
  params: [type, type, type, 'u32'],
  result: type,
  weight: 0.4,
  run: (args: readonly Value[]) => args[Number(args[3]) % 3],
});

export const OPERATIONS: readonly Operation[] = [...INTEGER_OPERATIONS, ...FLOAT_OPERATIONS, ...TYPES.map(pickOfThree)];

const BY_SIGNATURE = new Map(OPERATIONS.map((entry) => [`${entry.template} ${entry.params}`, entry]));

export function operationFor(template: string, ...params: Type[]): Operation {
  const found = BY_SIGNATURE.get(`${template} ${params}`);
  if (!found) throw new Error(`there is no operation ${template} on ${params}`);
  return found;
}

export function apply(template: string, ...args: Expression[]): Expression {
  const operation = operationFor(template, ...args.map(({ type }) => type));
  return { kind: 'operation', type: operation.result, operation, args };
}

export const infix = (left: Expression, operator: string, right: Expression): Expression =>
  apply(`($0 ${operator} $1)`, left, right);

export const convert = (type: Type, value: Expression): Expression =>
  value.type === type ? value : apply(`gpu.${type}($0)`, value);

type Lanes = readonly (readonly Value[])[];

const inSubgroup = (template: string, params: Type[], result: Type, run: (lanes: Lanes, lane: number) => Value) =>
  ({ template, params, result, span: 'subgroup', run }) satisfies Collective;

function movesOf(type: Type): Collective[] {
  const shuffle = (name: string, source: (lane: number, operand: number, size: number) => number) =>
    inSubgroup(`gpu.subgroupShuffle${name}($0, $1)`, [type, 'i32'], type, (lanes, lane) => {
      return (lanes[source(lane, Number(lanes[lane]![1]), lanes.length)] ?? lanes[lane]!)[0]!;
    });
  return [
    { template: 'gpu.uniform($0)', params: [type], result: type, span: 'group', run: (lanes) => lanes[0]![0]! },
    shuffle('', (_, source, size) => source & (size - 1)),
    shuffle('Xor', (lane, mask, size) => (lane ^ mask) & (size - 1)),
    shuffle('Up', (lane, delta) => lane - (delta >>> 0)),
    shuffle('Down', (lane, delta) => lane + (delta >>> 0)),
  ];
}

function foldsOf(type: IntegerType): Collective[] {
  const operator = (template: string) => (a: Value, b: Value) =>
    operationFor(template, type, type).run([a, b] as never, undefined as never)!;
  // The last is associative but not commutative, so it tells the order of the lanes.
  const operators: [source: string, combine: (a: Value, b: Value) => Value][] = [
    ['', operator('($0 + $1)')],
    [', (a, b) => Math.max(a, b)', operator('Math.max($0, $1)')],
    [', (a, b) => (b ? b : a)', (a, b) => b || a],
  ];
  return operators.flatMap(([source, combine]) => {
    const fold = (name: string, end: (lane: number) => number | undefined) =>
      inSubgroup(`gpu.${type}(gpu.subgroup${name}($0${source}))`, [type], type, (lanes, lane) => {
        const values = lanes.slice(0, end(lane)).map(([value]) => value!);
        return values.length > 0 ? values.reduce(combine) : 0n;
      });
    return [
      fold('Reduce', () => undefined),
      fold('InclusiveScan', (lane) => lane + 1),
      fold('ExclusiveScan', (lane) => lane),
    ];
  });
}

export const COLLECTIVES: readonly Collective[] = [
  ...TYPES.flatMap(movesOf),
  ...INTEGERS.flatMap(foldsOf),
  inSubgroup('gpu.subgroupAny($0)', ['bool'], 'bool', (lanes) => lanes.some(([vote]) => vote)),
  inSubgroup('gpu.subgroupAll($0)', ['bool'], 'bool', (lanes) => lanes.every(([vote]) => vote)),
  inSubgroup('gpu.subgroupBallot($0)', ['bool'], 'u32', (lanes) =>
    lanes.reduce((mask, [vote], lane) => (vote ? mask | (1n << BigInt(lane)) : mask), 0n),
  ),
];
