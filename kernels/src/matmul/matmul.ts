import { Buffer, f16, f32, f64, type Params } from '@lockstep-gpu/core';
import { checkReadingLambda, type LambdaOptions } from '../device/lambda.ts';
import {
  apartFrom,
  checkBuffers,
  checkType,
  type OutputOption,
  OVERWRITTEN,
  refuse,
  withTemporaries,
} from '../operands.ts';
import { launchProduct, NO_PARAMS, type Product, runsAlongDepth } from './launch.ts';
import { planOf } from './plan.ts';
import { problemOf, type ShapeOptions } from './problem.ts';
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

const OPTIONS = new Set<string>([
  ...(['m', 'n', 'k', 'transposeA', 'transposeB', 'lda', 'ldb', 'ldc'] as const),
  ...(['batches', 'batchStrideA', 'batchStrideB', 'batchStrideC'] as const),
  ...(['alpha', 'beta', 'epilogue', 'params', 'args', 'precision', 'type', 'out'] as const),
] satisfies (keyof MatmulOptions<Float>)[]);

const PRECISIONS: readonly Precision[] = ['split', 'plain', 'tf32'];

function checkKind(name: string, value: unknown, kind: 'boolean' | 'number' | 'function'): void {
  if (value !== undefined && typeof value !== kind)
    throw refuse('matmul', `\`${name}\` is ${String(value)}, not a ${kind}`);
}

function checkOptions(a: Buffer, b: Buffer, options: MatmulOptions<Float>): void {
  if (typeof options !== 'object' || options === null)
    throw refuse('matmul', 'the shape is missing. Give { m, n, k }.');
  for (const name in options) {
    if (OPTIONS.has(name)) continue;
    throw refuse('matmul', `\`${name}\` is not an option. The options are ${[...OPTIONS].join(', ')}.`);
  }
  const { out, type, beta, precision } = options;
  checkBuffers('matmul', { a: a ?? null, b: b ?? null, out });
  checkType('matmul', 'a', a, f16, f32, f64);
  checkType('matmul', 'b', b, a.type);
  const resultTypes = a.type.name === 'f16' ? [f16, f32] : [a.type];
  if (type !== undefined && !resultTypes.some(({ name }) => name === type?.name)) {
    const allowed = resultTypes.map(({ name }) => name).join(' or ');
    throw refuse('matmul', `\`type\` is ${type?.name ?? String(type)}, but operands of ${a.type.name} give ${allowed}`);
  }
  checkType('matmul', 'out', out, ...(type ? [type] : resultTypes));
  checkKind('transposeA', options.transposeA, 'boolean');
  checkKind('transposeB', options.transposeB, 'boolean');
  checkKind('alpha', options.alpha, 'number');
  checkKind('beta', beta, 'number');
  checkKind('epilogue', options.epilogue, 'function');
  if (beta !== undefined && beta !== 0 && !out) {
    throw refuse('matmul', `\`beta\` is ${beta}, but there is nothing to scale. Pass the matrix as \`out\`.`);
  }
  if (precision !== undefined && !PRECISIONS.includes(precision)) {
    throw refuse('matmul', `\`precision\` is ${String(precision)}, not one of ${PRECISIONS.join(', ')}`);
  }
}

/** The stride of a single line means nothing, and a single packed column is a line. Then vectors are read in quads. */
function withVectorsAsLines(product: Product): Product {
  const { problem, operands } = product;
  const isLineA = problem.m === 1 && (!operands.transposeA || problem.a.stride === 1);
  const isLineB = problem.n === 1 && (operands.transposeB || problem.b.stride === 1);
  if (!isLineA && !isLineB) return product;
  return {
    ...product,
    problem: {
      ...problem,
      a: isLineA ? { ...problem.a, stride: 0 } : problem.a,
      b: isLineB ? { ...problem.b, stride: 0 } : problem.b,
    },
    operands: { ...operands, transposeA: operands.transposeA && !isLineA, transposeB: operands.transposeB || isLineB },
  };
}

/** `out = epilogue(alpha * A·B + beta * out)`, for row-major matrices of f64, f32 or f16. f16 is summed in f32. */
export function matmul<T extends Float, R extends Float = T, P extends Params = Params>(
  a: Buffer<T>,
  b: Buffer<T>,
  options: MatmulOptions<R, P>,
): Buffer<R> {
  checkOptions(a, b, options as MatmulOptions<Float>);
  const {
    transposeA = false,
    transposeB = false,
    alpha = 1,
    beta = 0,
    precision = 'split',
    params = NO_PARAMS,
  } = options;
  const { out, epilogue } = options;
  const given = options.args as Record<string, unknown> | undefined;
  if (epilogue) checkReadingLambda('matmul', epilogue, params, given);
  else if (params !== NO_PARAMS || given)
    throw refuse('matmul', '`params` and `args` are for an `epilogue`, and there is none');
  const stated = problemOf(a, b, out, options);
  const problem = alpha === 0 ? { ...stated, k: 0 } : stated;
  const { device } = a;
  const type = options.type ?? out?.type ?? a.type;
  const { m, n, batches, c } = problem;
  const hasGaps = (out?.length ?? c.span) > batches * m * n;

  return withTemporaries((temporary, result) => {
    const target: Buffer<Float> = out ?? result(device.alloc(type, c.span, hasGaps ? undefined : OVERWRITTEN));
    if (c.span === 0) return target as Buffer<R>;
    const product = withVectorsAsLines({
      problem,
      operands: { type: a.type, transposeA, transposeB },
      a: apartFrom(out, a, temporary),
      b: apartFrom(out, b, temporary),
    });
    const args = given && { ...given };
    for (const name in args) if (args[name] instanceof Buffer) args[name] = apartFrom(out, args[name], temporary);
    const plan = planOf(
      device.info,
      problem,
      a.type,
      a.type.name === 'f32' ? precision : 'plain',
      runsAlongDepth(product),
    );
    const finish = { type, adds: beta !== 0, hasGaps, epilogue: epilogue as Epilogue<Params>, params };
    launchProduct(
      product,
      plan,
      { out: target, stride: c.stride, batchStride: c.batchStride, finish, alpha, beta, args },
      temporary,
    );
    return target as Buffer<R>;
  });
}
