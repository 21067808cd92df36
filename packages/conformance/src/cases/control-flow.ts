// biome-ignore-all lint/suspicious/noFallthroughSwitchClause: under test
// biome-ignore-all lint/suspicious/noAssignInExpressions: under test
// biome-ignore-all lint/suspicious/useDefaultSwitchClauseLast: under test
// biome-ignore-all lint/suspicious/noConfusingLabels: under test
// biome-ignore-all lint/complexity/noCommaOperator: under test
/** Statements and expressions of structured JavaScript. Neighbouring threads take different paths through each. */
import type { Case } from '../case.ts';
import { programCases } from './programs.ts';

const statements = programCases('language/statements', {
  if(a, b, c) {
    let result = 1;
    if (a < 0) result = c;
    else if (a < b) {
      if (c > 0) result += b;
    } else result = a - b;
    return result;
  },
  for(a, b) {
    let sum = 0;
    for (let i = 0, j = a; i < j; i++, j -= 2) sum += i * b + j;
    for (let i = b; i >= 0; i--) sum = sum * 2 - i;
    return sum;
  },
  while(a) {
    let steps = 0;
    let n = a;
    while (n > 1) {
      n = n % 2 === 0 ? n >> 1 : 3 * n + 1;
      steps++;
    }
    return steps;
  },
  do(a, b) {
    let sum = 0;
    let i = 0;
    do {
      if (++i === b) continue;
      sum += i;
    } while (i < a);
    return sum;
  },
  'break-continue'(a, b, c) {
    let sum = 0;
    for (let i = 0; ; i++) {
      if (i >= a) break;
      if (i % 3 === b % 3) continue;
      sum += i * c;
    }
    return sum;
  },
  labels(a, b, c) {
    let sum = 0;
    rows: for (let i = 0; i < a; i++) {
      for (let j = 0; j < b; j++) {
        if (j > i) continue rows;
        if (i * j > 30) break rows;
        for (let k = 0; k < 3; k++) {
          if (k + j === 7) continue rows;
          sum += k;
        }
      }
      sum += 100;
    }
    block: {
      if (c < 0) break block;
      sum = -sum;
    }
    return sum;
  },
  switch(a, b) {
    let result = 0;
    switch (a) {
      case -1:
        result += 1;
      case 2:
      case 3:
        result += 10;
        break;
      default:
        result += 100;
      case 7:
        if (b > 4) break;
        result += 1000;
        break;
      case b + 10:
        return -b;
    }
    return result;
  },
  'switch-in-loop'(a, b) {
    let sum = 0;
    for (let i = 0; i < a; i++) {
      switch ((i + b) % 4) {
        case 0:
          continue;
        case 1:
          break;
        default:
          sum += i;
      }
      sum += 50;
    }
    return sum;
  },
  'for-of'(a, b, c) {
    let sum = 0;
    for (const value of [a, b, c, 4]) {
      if (value === 3) continue;
      if (value < -20) break;
      sum = sum * 3 + value;
    }
    for (const [weight, value] of [
      [2, a],
      [5, b],
    ] as const)
      sum += weight * value;
    return sum;
  },
  'early-return'(a, b, c) {
    if (a < 0) return c;
    for (let i = 0; i < a; i++) {
      for (let j = 0; j < b; j++) if (i * j === 12) return i * 100 + j;
    }
    return -1;
  },
  scopes(a, b) {
    let sum = a;
    for (let i = 0; i < b; i++) {
      let fresh = 1;
      if (i % 2) fresh += i;
      {
        const a = fresh * 2;
        sum += a;
      }
    }
    return sum + a;
  },
  'loop-carried'(a, b, c) {
    let x = b;
    let y = c;
    let before = 0;
    for (let i = 0; i < a; i++) {
      before = x;
      x = y;
      y = before + y;
    }
    return x - 2 * y + 3 * before;
  },
});

const expressions = programCases('language/expressions', {
  ternary: (a, b, c) => (a < 0 ? (b > 4 ? 1 : 2) : a > b ? c : a === b ? 3 : 4),
  'short-circuit'(a, b, c) {
    let calls = 0;
    const test = (holds: boolean, mark: number) => {
      calls += mark;
      return holds;
    };
    const either = (test(a > 3, 1) && test(b > 3, 2)) || test(c > 0, 4);
    return calls + (either ? 8 : 0);
  },
  'logical-values': (a, b, c) => (a && b) + 10 * (b || c),
  booleans(a, b, c) {
    let flag = a > b;
    if (c > 0) flag = !flag;
    const other = b > 4;
    return (
      (flag === other ? 1 : 0) +
      (flag !== c > 9 ? 2 : 0) +
      (flag && other ? 4 : 0) +
      (flag || other ? 8 : 0) +
      ((a > 9 ? flag : other) ? 16 : 0)
    );
  },
  assignments(a, b, c) {
    let x = c;
    x += a;
    x *= 7;
    x -= b;
    x %= 97;
    x **= 2;
    x <<= b;
    x >>= 1;
    x |= a;
    x &= ~b;
    x ^= c;
    let y = b;
    y ||= 11;
    let z = a;
    z &&= 13;
    return x + y + z;
  },
  'evaluation-order'(a, b) {
    let x = a;
    const first = x++ * 100 + ++x * 10 + x--;
    const second = x + (x = b) * 3 + x;
    x += x += 2;
    return first + second * 5 + x + +b;
  },
  destructuring(a, b, c) {
    let [x, y] = [a, b];
    if (c > 0) [x, y] = [y, x];
    const {
      u,
      v: renamed,
      inner: [, last],
    } = { u: x, v: y, inner: [0, c] as const };
    const [head, ...tail] = [u, renamed, last] as const;
    return head * 100 + tail[0] * 10 + tail[1] + tail.length;
  },
  aggregates(a, b, c) {
    const point = { x: a, y: b };
    const list = [a, b, c];
    if (c > 0) point.x += 5;
    for (let i = 0; i < b; i++) list[1] = list[1]! + point.x;
    const moved = { ...point, y: c };
    return moved.x + 3 * moved.y + 7 * list[1]! + list.length;
  },
  'minified-forms'(a, b, c) {
    let x = 0,
      y = 1,
      done = !1;
    for (a > 2 && (x = b), b > 5 || (y = c); !done; ) (x += y), x * x > 20 || y === 0 ? (done = !0) : y++;
    return ((x ^= 0 | c), x + y);
  },
  'keyword-names'(a, b, c) {
    const [loop, target, half, kernel, global, float, fn, __x, größe, $] = [
      a,
      b,
      c,
      a + 1,
      b + 1,
      c + 1,
      a * b,
      b * c,
      a * c,
      3,
    ];
    let local = loop + 2 * target + 3 * half;
    for (let main = 0; main < b; main++) local += kernel + global + float;
    return local + fn + __x + größe * $;
  },
});

export const controlFlowCases: Case[] = [...statements, ...expressions];
