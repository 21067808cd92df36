import { Buffer, type Device, f16, f32, f64, type Params } from '@lockstep-gpu/core';
import { checkReadingLambda, type LambdaOptions } from '../device/lambda.ts';
import { checkBuffers, checkKind, checkOptionNames, checkType, type OutputOption, refuse } from '../operands.ts';
import { Recent } from '../recent.ts';
import { apartFrom, OVERWRITTEN, withTemporaries } from '../results.ts';
import { planOf } from './plan.ts';
import { problemOf, type ShapeOptions } from './problem.ts';
import { follow, NO_PARAMS, type Recipe, recipeOf } from './recipe.ts';
import type { Epilogue, Float } from './result.ts';
import type { Precision } from './tilings.ts';

export interface MatmulOptions<T extends Float, P extends Params = Params>
  extends ShapeOptions,
    OutputOption<T>,
    LambdaOptions<P> {
  /** Scales the product; 1 by default. With 0, the operands are not read. */
  readonly alpha?: number | undefined;
  /** Scales what `out` holds. With 0, the default, it is not read. */
  readonly beta?: number | undefined;
  /** Has the last word on each element, before it is rounded to the result's type. */
  readonly epilogue?: Epilogue<P> | undefined;
  /** The result's type: that of `out` by default, or else of the operands. f16 operands may give f32. */
  readonly type?: T | undefined;
  /**
   * For f32 operands. `'split'`, the default, is as accurate as f32 arithmetic, by the fastest means. `'plain'` is that
   * arithmetic itself. `'tf32'` may keep only 11 bits of each operand.
   */
  readonly precision?: Precision | undefined;
}

const OPTIONS = [
  ...(['m', 'n', 'k', 'transposeA', 'transposeB', 'lda', 'ldb', 'ldc'] as const),
  ...(['batches', 'batchStrideA', 'batchStrideB', 'batchStrideC'] as const),
  ...(['alpha', 'beta', 'epilogue', 'params', 'args', 'precision', 'type', 'out'] as const),
] satisfies (keyof MatmulOptions<Float>)[];

const PRECISIONS: readonly Precision[] = ['split', 'plain', 'tf32'];

function checkOptions(a: Buffer, b: Buffer, options: MatmulOptions<Float>): void {
  const { out, type, beta, precision, epilogue, params, args } = options;
  checkType('matmul', 'a', a, f16, f32, f64);
  checkType('matmul', 'b', b, a.type);
  const resultTypes = a.type.name === 'f16' ? [f16, f32] : [a.type];
  if (type !== undefined && !resultTypes.some(({ name }) => name === type?.name)) {
    const allowed = resultTypes.map(({ name }) => name).join(' or ');
    throw refuse('matmul', `\`type\` is ${type?.name ?? String(type)}, but operands of ${a.type.name} give ${allowed}`);
  }
  checkType('matmul', 'out', out, ...(type ? [type] : resultTypes));
  checkKind('matmul', 'transposeA', options.transposeA, 'boolean');
  checkKind('matmul', 'transposeB', options.transposeB, 'boolean');
  checkKind('matmul', 'alpha', options.alpha, 'number');
  checkKind('matmul', 'beta', beta, 'number');
  checkKind('matmul', 'epilogue', epilogue, 'function');
  if (epilogue) checkReadingLambda('matmul', epilogue, params ?? NO_PARAMS, args);
  else if (params || args) throw refuse('matmul', '`params` and `args` are for an `epilogue`, and there is none');
  if (beta !== undefined && beta !== 0 && !out) {
    throw refuse('matmul', `\`beta\` is ${beta}, but there is nothing to scale. Pass the matrix as \`out\`.`);
  }
  if (precision !== undefined && !PRECISIONS.includes(precision)) {
    throw refuse('matmul', `\`precision\` is ${String(precision)}, not one of ${PRECISIONS.join(', ')}`);
  }
}

/** A call that has been checked and planned. */
interface Prepared {
  readonly type: Float;
  readonly length: number;
  readonly hasGaps: boolean;
  /** Absent if the result is empty. */
  readonly recipe: Recipe | undefined;
}

function prepare(a: Buffer<Float>, b: Buffer, options: MatmulOptions<Float>): Prepared {
  checkOptions(a, b, options);
  const { alpha = 1, beta = 0, precision = 'split', params = NO_PARAMS, out, epilogue } = options;
  const stated = problemOf(a, b, out, options);
  const problem = alpha === 0 ? { ...stated, k: 0 } : stated;
  const { m, n, batches, c } = problem;
  const { info } = a.device;
  const type = options.type ?? out?.type ?? a.type;
  const hasGaps = (out?.length ?? c.span) > batches * m * n;
  const finish = { type, adds: beta !== 0, hasGaps, epilogue, params };
  // With no terms there is nothing for alpha to scale, even if it is infinite, as 1 / k is.
  const ending = { finish, alpha: problem.k > 0 ? alpha : 0, beta };
  const recipe = c.span > 0 ? recipeOf(info, problem, planOf(info, problem, precision), ending) : undefined;
  return { type, length: c.span, hasGaps, recipe };
}

const KEPT_CALLS = 64;
/** For each device, its latest distinct calls: all that `prepare` looked at, and what it gave. */
const calls = new WeakMap<Device, Recent<readonly unknown[], Prepared>>();

function areSame(a: readonly unknown[], b: readonly unknown[]): boolean {
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return a.length === b.length;
}

/** Preparing takes longer than a small product does. An epilogue may have changed, so its calls are not kept. */
function preparedOnce(a: Buffer<Float>, b: Buffer, options: MatmulOptions<Float>): Prepared {
  if (options.epilogue !== undefined) return prepare(a, b, options);
  const { m, n, k, transposeA, transposeB, lda, ldb, ldc, batches, batchStrideA, batchStrideB, batchStrideC } = options;
  const { alpha, beta, precision, type, params, args, out } = options;
  // biome-ignore format: a line for each kind
  const facts = [
    m, n, k, transposeA, transposeB, lda, ldb, ldc, batches, batchStrideA, batchStrideB, batchStrideC,
    alpha, beta, precision, type, params, args,
    a.type, a.length, b.type, b.length, out?.type, out?.length,
  ];
  const kept = calls.get(a.device) ?? calls.set(a.device, new Recent(KEPT_CALLS, areSame)).get(a.device)!;
  return kept.find(facts) ?? kept.add(facts, prepare(a, b, options));
}

/** `out = epilogue(alpha * A·B + beta * out)`, for row-major matrices of f64, f32 or f16. f16 is summed in f32. */
export function matmul<T extends Float, R extends Float = T, P extends Params = Params>(
  a: Buffer<T>,
  b: Buffer<T>,
  options: MatmulOptions<R, P>,
): Buffer<R> {
  if (!options) throw refuse('matmul', 'the shape is missing. Give { m, n, k }.');
  checkOptionNames('matmul', options, OPTIONS);
  const { out } = options;
  checkBuffers('matmul', { a: a ?? null, b: b ?? null, out });
  const { type, length, hasGaps, recipe } = preparedOnce(a, b, options as MatmulOptions<Float>);
  return withTemporaries((temporary, result) => {
    const target = out ?? result(a.device.alloc(type as R, length, hasGaps ? undefined : OVERWRITTEN));
    if (!recipe) return target;
    const args: Record<string, unknown> | undefined = options.args && { ...options.args };
    for (const name in args) if (args[name] instanceof Buffer) args[name] = apartFrom(out, args[name], temporary);
    follow(recipe, apartFrom(out, a, temporary), apartFrom(out, b, temporary), target, args, temporary);
    return target;
  });
}
