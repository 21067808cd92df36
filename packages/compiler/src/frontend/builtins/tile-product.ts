/** `gpu.engineProduct`, which offers a tile of a matrix product to the device. */
import { isConstant } from '../../ir/scalars.ts';
import { isTileShape, TILE_ROW_PADDING, TILE_STAGES, tileWorkspaceBytes } from '../../ir/tile-product.ts';
import type { LaunchCount, Memory, TileOperand, TileProduct, TileShape, Value } from '../../ir/types.ts';
import { f32 } from '../../language/data-types.ts';
import { toCount, toInt32 } from '../conversions.ts';
import { frozenAggregate } from '../copies.ts';
import { readMember } from '../members.ts';
import type { Reading } from '../reading.ts';
import { known, scalar, type Term, UNDEFINED } from '../terms.ts';
import { builtin, type Members } from './namespace.ts';

/** Stages are dropped until the workspace is this small. */
const MOST_WORKSPACE_BYTES = 226 * 1024;

const fieldOf = (cx: Reading, object: Term, name: string) => readMember(cx, object, known(name), () => 'the tile');

function toLaunchCount(cx: Reading, value: Value, factor = 1): LaunchCount | undefined {
  if (value.type !== 'i32' && value.type !== 'u32') return undefined;
  if (value.kind === 'constant') return Math.imul(Number(value.value), factor);
  const source = cx.builder.findDefinition(value);
  if (source?.kind === 'argument') return { word: source.word, factor };
  if (source?.kind !== 'op') return undefined;
  if (source.op === 'convert' || source.op === 'bitcast') return toLaunchCount(cx, source.args[0]!, factor);
  const [scale, scaled] = isConstant(source.args[0]!) ? source.args : source.args.toReversed();
  if (source.op !== 'mul' || !isConstant(scale!)) return undefined;
  return toLaunchCount(cx, scaled!, Math.imul(Number(scale.value), factor));
}

/** The named fields as the host will read them, unless it cannot. */
function launchCounts<Name extends string>(cx: Reading, object: Term, ...names: Name[]) {
  const countOf = (term: Term) => toLaunchCount(cx, toInt32(cx, term));
  const entries = names.map((name) => [name, countOf(fieldOf(cx, object, name))] as const);
  const isComplete = entries.every(([, count]) => count !== undefined);
  return isComplete ? (Object.fromEntries(entries) as Record<Name, LaunchCount>) : undefined;
}

function operandOf(cx: Reading, tile: Term, name: 'a' | 'b'): [type: string, TileOperand] | undefined {
  const matrix = fieldOf(cx, tile, name);
  const [data, transposed] = [fieldOf(cx, matrix, 'data'), fieldOf(cx, matrix, 'transposed')];
  const layout = launchCounts(cx, matrix, 'offset', 'stride', 'batchStride');
  if (!layout || data.kind !== 'array' || data.memory.space !== 'buffer' || transposed.kind !== 'known') return;
  return [data.type.name, { memory: data.memory.id, isAlongK: !transposed.value === (name === 'a'), ...layout }];
}

function operandsOf(type: string, precision: Term): TileShape['operands'] | undefined {
  if (type === 'f16') return type;
  const name = type === 'f32' && precision.kind === 'known' && precision.value;
  return name === 'tf32' || name === 'split' ? name : undefined;
}

/** Undefined if no engine could take the tile, whatever the launch. */
function describeTile(cx: Reading, tile: Term): Omit<TileProduct, 'kind' | 'result' | 'sums' | 'args'> | undefined {
  const [a, b] = [operandOf(cx, tile, 'a'), operandOf(cx, tile, 'b')];
  const sizes = launchCounts(cx, tile, 'm', 'n', 'k', 'batches', 'sliceLength');
  const operands = a && a[0] === b?.[0] && operandsOf(a[0], fieldOf(cx, tile, 'precision'));
  if (!a || !b || !sizes || !operands || !cx.options.threads) return undefined;
  const count = (name: string) => toCount(cx, fieldOf(cx, tile, name), `a tile's \`${name}\``);
  const stages = Math.min(Math.max(count('stages'), TILE_STAGES.least), TILE_STAGES.most);
  const described = { rows: count('rows'), columns: count('columns'), stages, operands, a: a[1], b: b[1], ...sizes };
  if (!isTileShape(described, cx.options.threads.groupSize)) return undefined;
  while (tileWorkspaceBytes(described) > MOST_WORKSPACE_BYTES) described.stages--;
  return described;
}

export const TILE_PRODUCT_MEMBERS: Members = {
  engineProduct: builtin(1, (cx, tile) => {
    const described = describeTile(cx, tile);
    if (!described) return UNDEFINED;
    const { builder } = cx;
    const length = tileWorkspaceBytes(described) / f32.size;
    const memory: Memory = { id: builder.id(), name: 'sums', space: 'shared', elementSize: f32.size, length };
    cx.memories.push(memory);
    const args = ['tileRow', 'tileColumn', 'batch', 'slice'].map((name) => toInt32(cx, fieldOf(cx, tile, name)));
    const result = builder.register('bool');
    builder.emit({ kind: 'tileProduct', ...described, sums: memory.id, args, result });
    return frozenAggregate(cx, 'loaded', false, [
      ['isDone', scalar(result)],
      ['sums', { kind: 'array', memory, type: f32 }],
      ['stride', known(described.columns + TILE_ROW_PADDING)],
    ]);
  }),
};
