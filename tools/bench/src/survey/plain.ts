/** The plain JavaScript that is too long for a row. */
import type { HostData, Shape } from './data.ts';
import type { Numbers } from './loops.ts';

type Items = ArrayLike<number>;

/** Puts the field at `offset` in `out`, which has `size`, and leaves out what does not fit. */
export function place(out: Numbers, size: Shape, field: Items, shape: Shape, [dx, dy, dz]: Shape): void {
  const [first, end] = [Math.max(dx, 0), Math.min(size[0], shape[0] + dx)];
  out.fill(0);
  for (let z = Math.max(dz, 0); z < Math.min(size[2], shape[2] + dz); z++) {
    for (let y = Math.max(dy, 0); y < Math.min(size[1], shape[1] + dy); y++) {
      const [to, from] = [(z * size[1] + y) * size[0], ((z - dz) * shape[1] + y - dy) * shape[0] - dx];
      for (let x = first; x < end; x++) out[to + x] = field[from + x]!;
    }
  }
}

/** Means weighted by overlap. */
export function resize(out: Numbers, size: Shape, field: Items, shape: Shape): void {
  const [xs, ys, zs] = size.map((count, axis) => {
    const width = shape[axis]! / count;
    return Array.from({ length: count }, (_, i) => {
      const [low, high, taps] = [
        i * width,
        Math.min((i + 1) * width, shape[axis]!),
        [] as { at: number; weight: number }[],
      ];
      for (let at = Math.floor(low); at < high; at++)
        taps.push({ at, weight: (Math.min(at + 1, high) - Math.max(at, low)) / width });
      return taps;
    });
  });
  let i = 0;
  for (const planes of zs!)
    for (const lines of ys!)
      for (const cells of xs!) {
        let sum = 0;
        for (const z of planes)
          for (const y of lines) {
            const start = (z.at * shape[1] + y.at) * shape[0];
            for (const x of cells) sum += z.weight * y.weight * x.weight * field[start + x.at]!;
          }
        out[i++] = sum;
      }
}

export function matmul(out: Numbers, a: Items, b: Items, { m, n, k }: Record<'m' | 'n' | 'k', number>): void {
  for (let i = 0; i < m; i++)
    for (let j = 0; j < n; j++) {
      let sum = 0;
      for (let l = 0; l < k; l++) sum += a[i * k + l]! * b[l * n + j]!;
      out[i * n + j] = sum;
    }
}

export function merge(out: Numbers, a: Uint32Array, b: Uint32Array): void {
  for (let i = 0, j = 0; i + j < out.length; )
    out[i + j] = j < b.length && (i === a.length || b[j]! < a[i]!) ? b[j++]! : a[i++]!;
}

/** The index in `a` of each pair of equal keys. */
export function join(out: Numbers, a: Uint32Array, b: Uint32Array): void {
  for (let i = 0, first = 0, count = 0; i < a.length; i++) {
    while (first < b.length && b[first]! < a[i]!) first++;
    for (let j = first; j < b.length && b[j] === a[i]; j++) out[count++] = i;
  }
}

/** The indices that sort the keys, by the typed array's own sort on keys and indices packed together. */
export function argsort(keys: Uint32Array): Uint32Array {
  const pairs = new Uint32Array(2 * keys.length);
  for (let i = 0; i < keys.length; i++) {
    pairs[2 * i] = i;
    pairs[2 * i + 1] = keys[i]!;
  }
  new BigUint64Array(pairs.buffer).sort();
  return keys.map((_, i) => pairs[2 * i]!);
}

/** Stockham's transform of one line of pairs, by its prime factors. `roots` are those of unity. */
function transform(line: Float64Array, spare: Float64Array, roots: Float64Array): Float64Array {
  const length = line.length / 2;
  let [from, to] = [line, spare];
  for (let done = 1, radix = 2; done < length; done *= radix, [from, to] = [to, from]) {
    while ((length / done) % radix) radix++;
    const [stride, turn] = [length / radix, length / radix / done];
    for (let block = 0, i = 0; block < turn; block++)
      for (let k = 0; k < done * radix; k++, i += 2) {
        let re = 0;
        let im = 0;
        for (let r = 0, at = 2 * (block * done + (k % done)), root = 0; r < radix; r++, at += 2 * stride) {
          re += from[at]! * roots[root]! - from[at + 1]! * roots[root + 1]!;
          im += from[at]! * roots[root + 1]! + from[at + 1]! * roots[root]!;
          root += 2 * k * turn;
          if (root >= 2 * length) root -= 2 * length;
        }
        to[i] = re;
        to[i + 1] = im;
      }
  }
  return from;
}

/** Transforms each row forward (-1) or back (1), once for each of `signs`. Real rows have one number for each column. */
export function fourier(out: Numbers, input: Items, { rows, columns }: HostData, ...signs: number[]): void {
  const angle = (i: number) => (2 * Math.PI * (i >> 1)) / columns;
  const [line, spare] = [new Float64Array(2 * columns), new Float64Array(2 * columns)];
  const steps = signs.map((sign) => line.map((_, i) => (i % 2 ? sign * Math.sin(angle(i)) : Math.cos(angle(i)))));
  const [taken, given, scale] = [input.length / rows, out.length / rows, signs.includes(1) ? 1 / columns : 1];
  for (let row = 0; row < rows; row++) {
    line.fill(0);
    for (let i = 0; i < taken; i++) line[taken === columns ? 2 * i : i] = input[row * taken + i]!;
    // A half spectrum stands for its mirror image too.
    if (taken === columns + 1) for (let i = 2; i < taken; i++) line[i]! *= 2;
    for (const roots of steps) line.set(transform(line, spare, roots));
    for (let i = 0; i < given; i++) out[row * given + i] = scale * line[given === columns ? 2 * i : i]!;
  }
}
