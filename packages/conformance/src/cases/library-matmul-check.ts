/** Runs one matrix product and compares it with plain loops in f64. */
import { f32, type ScalarType } from '@lockstep-gpu/compiler';
import { type MatmulOptions, matmul } from '@lockstep-gpu/kernels';
import type { Context } from '../case.ts';
import { ConformanceFailure, expectValues, show } from '../expect.ts';
import { narrow, ulpAt } from '../numbers.ts';
import { poisonOf } from '../values.ts';

export type Float = ScalarType<'f16' | 'f32' | 'f64'>;
export type Shape = readonly [m: number, n: number, k: number];
/** An operand's element, by its row in A or its column in B, and by its place in k. */
export type Draw = (across: number, deep: number) => number;

export interface Trial extends Omit<MatmulOptions<Float>, 'm' | 'n' | 'k' | 'out'> {
  /** Elements before each view, which put it off its alignment. */
  readonly start?: number;
  readonly drawA?: Draw;
  readonly drawB?: Draw;
  /** What the epilogue does. It must not stretch errors. */
  readonly finish?: (value: number, row: number, column: number, batch: number) => number;
}

/** An element of the result, with what the reference needs to know of it. */
interface Element {
  readonly actual: number;
  readonly exact: number;
  /** The sum of its terms' sizes. */
  readonly size: number;
  /** A chain of fused multiply-adds in f32, in the order of k. */
  readonly plain: number;
}

/** Of a larger product, only a lattice of elements and the last row and column are worked out. */
const MOST_TERMS = 4e6;
const MARGIN = 5;

/** Where the elements of a batch of matrices lie, by their row and column before any transposing. */
function layoutOf(rows: number, columns: number, batches: number, transposed = false, ld?: number, step?: number) {
  const [lines, length] = transposed ? [columns, rows] : [rows, columns];
  const stride = ld ?? length;
  const batchStride = step ?? lines * stride;
  const [rowStep, columnStep] = transposed ? [1, stride] : [stride, 1];
  const indexOf = (batch: number, row: number, column: number) =>
    batch * batchStride + row * rowStep + column * columnStep;
  const span = rows * columns * batches && indexOf(batches - 1, rows - 1, columns - 1) + 1;
  const forEach = (visit: (index: number, row: number, column: number, batch: number) => void) => {
    for (let batch = 0; batch < (batchStride ? batches : Math.min(batches, 1)); batch++) {
      for (let row = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++) visit(indexOf(batch, row, column), row, column, batch);
      }
    }
  };
  return { indexOf, rowStep, columnStep, span, forEach };
}

/** From -1 to 1, with every bit of the type in use, but quicker than rounding to f16. */
function uniform({ random }: Context, { name }: Float): Draw {
  if (name === 'f16') return () => random.integer(-2047, 2047) / 2048;
  return name === 'f32' ? () => Math.fround(random.u32() / 2 ** 31 - 1) : () => random.between(-1, 1);
}

/**
 * Fails unless each element is within the bound that any order of summation meets, and nothing else has changed.
 * Operands lie among NaN, and so does the result unless beta asks for it.
 */
export async function checkProduct(context: Context, type: Float, [m, n, k]: Shape, trial: Trial = {}) {
  const { start = 0, drawA = uniform(context, type), drawB = uniform(context, type), finish, ...options } = trial;
  const { batches = 1, alpha = 1, beta = 0, type: resultType = type } = options;
  const left = layoutOf(m, k, batches, options.transposeA, options.lda, options.batchStrideA);
  const right = layoutOf(k, n, batches, options.transposeB, options.ldb, options.batchStrideB);
  const result = layoutOf(m, n, batches, false, options.ldc, options.batchStrideC);
  const place = (type: Float, layout: typeof left, around: number, draw: Draw) => {
    const whole = new Float64Array(start + layout.span + MARGIN).fill(around);
    const values = whole.subarray(start);
    layout.forEach((index, row, column) => {
      values[index] = draw(row, column);
    });
    const buffer = context.upload(type, (type.size === 8 ? whole : new Float32Array(whole)) as never);
    return { whole, values, buffer, view: buffer.view(start, start + layout.span) };
  };
  const a = place(type, left, Number.NaN, drawA);
  const b = place(type, right, Number.NaN, (deep, across) => drawB(across, deep));
  const c = place(resultType, result, poisonOf(resultType), beta ? uniform(context, resultType) : () => Number.NaN);

  matmul(a.view, b.view, { ...options, m, n, k, out: c.view });
  const got = await c.buffer.read();

  const what = `for ${m}×${n}×${k} of ${type.name} with ${JSON.stringify({ ...options, args: undefined, params: undefined, type: undefined })}`;
  const isTruncated = options.precision === 'tf32';
  const unit = (k + 4) * ulpAt(type.size === 8 ? 'f64' : 'f32', 1) + (isTruncated ? 2 ** -9 : 0);
  const spacing = Math.ceil((batches * m * n * k) / MOST_TERMS) | 1;
  const elements: Element[] = [];
  result.forEach((index, row, column, batch) => {
    const [actual, before] = [got[start + index]!, c.values[index]!];
    c.values[index] = actual;
    const isSampled = index % spacing === 0 || (batch === batches - 1 && (row === m - 1 || column === n - 1));
    if (!isSampled && Number.isFinite(actual)) return;
    let [sum, size, plain] = [0, 0, 0];
    const [x, y] = [left.indexOf(batch, row, 0), right.indexOf(batch, 0, column)];
    for (let deep = 0; deep < (alpha ? k : 0); deep++) {
      const term = a.values[x + deep * left.columnStep]! * b.values[y + deep * right.rowStep]!;
      sum += term;
      size += Math.abs(term);
      plain = Math.fround(plain + term);
    }
    const added = beta ? beta * before : 0;
    const exact = finish ? finish(alpha * sum + added, row, column, batch) : alpha * sum + added;
    const rounded = Math.abs(exact) > 6e4 || !Number.isFinite(exact) ? narrow(resultType.name, exact) : exact;
    const bound = unit * (Math.abs(alpha) * size + Math.abs(added)) + ulpAt(resultType.name, exact);
    if (!(Number.isFinite(rounded) ? Math.abs(actual - exact) <= bound : Object.is(actual, rounded))) {
      const where = `row ${row}, column ${column} of batch ${batch}`;
      throw new ConformanceFailure(
        `${what}, ${where} is ${show(actual)}, not ${show(exact)} ± ${bound.toPrecision(2)}`,
      );
    }
    elements.push({ actual, exact, size, plain });
  });
  expectValues((index) => `${what}, element ${index - start} of the buffer`, got, c.whole);
  return elements;
}

/** The default f32 product may be wrong by twice as much as plain f32 arithmetic, on average and at worst. */
export async function checkAccuracy(context: Context, shape: Shape, trial: Trial): Promise<void> {
  const elements = await checkProduct(context, f32, shape, trial);
  const errorsOf = (key: 'actual' | 'plain') => {
    const errors = elements.map((element) => Math.abs(element[key] - element.exact) / element.size);
    const squares = errors.reduce((sum, error) => sum + error * error, 0);
    return { mean: Math.sqrt(squares / errors.length), worst: errors.reduce((x, y) => Math.max(x, y)) };
  };
  const [actual, plain] = [errorsOf('actual'), errorsOf('plain')];
  if (actual.mean <= 2 * plain.mean && actual.worst <= 2 * plain.worst) return;
  throw new ConformanceFailure(
    `for ${shape.join('×')} the errors are ${show(actual)}, against ${show(plain)} in plain f32`,
  );
}
