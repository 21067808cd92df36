/**
 * Some of the IR has no spelling in TypeScript, whose bitwise operators work on i32 only, for one. This trades operations
 * for equivalents from that part, so that it reaches the optimiser and the backends too.
 */
import {
  Builder,
  constant,
  type IrFunction,
  type IrKernel,
  isFloat,
  type Op,
  rewrite,
  type Value,
} from '@lockstep-gpu/compiler';

const SUBTRACT = 'fuzz_subtract';

function equivalent({ op, args, result }: Op, b: Builder): Value | undefined {
  const [x, y] = args as [Value, Value];
  const { type } = result;
  const unsigned = (value: Value) => b.bitcast(value, 'u32');
  switch (op) {
    case 'and':
    case 'or':
    case 'xor':
    case 'not':
    case 'shl':
      if (type === 'i32') return b.convert(b.op(op, ...args.map(unsigned)), type);
      return type === 'bool' && op === 'not' ? b.op('xor', x, constant('bool', true)) : undefined;
    case 'eq':
      return b.op('not', b.op('ne', x, y));
    case 'sub': {
      if (type !== 'i32') return undefined;
      const difference = b.register(type);
      b.emit({ kind: 'call', callee: SUBTRACT, args, results: [difference] });
      return difference;
    }
    case 'saturate': {
      const [zero, limit] = [constant(x.type, 0), constant(x.type, 2 ** 30)];
      const fits = b.op('and', b.op('le', zero, x), b.op('lt', x, limit));
      return b.op('select', fits, b.convert(b.op('select', fits, x, zero), type), b.opAs(type, op, x));
    }
    case 'neg':
      return isFloat(type) ? undefined : b.op('add', b.op('not', x), constant(type, 1));
    default:
      return undefined;
  }
}

export function respell(kernel: IrKernel): IrKernel {
  const respelled = rewrite(kernel, (s, b) => {
    const value = s.kind === 'op' ? equivalent(s, b) : undefined;
    return value && [value];
  });
  const b = new Builder(respelled.nextId);
  const params = [b.register('i32'), b.register('i32')];
  const body = b.collect(() => b.emit({ kind: 'return', values: [b.op('sub', ...params)] }));
  const subtract: IrFunction = { name: SUBTRACT, params, results: ['i32'], body };
  return { ...respelled, functions: [...respelled.functions, subtract], nextId: b.nextId };
}
