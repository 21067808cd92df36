import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Builder } from '../ir/builder.ts';
import { foldOp, operandType } from '../ir/ops.ts';
import { constant, isFloat, isInteger, registerType, sizeOf } from '../ir/scalars.ts';
import { validate } from '../ir/validate.ts';
import { analyzeAlignment, analyzeRanges, foldAddresses, inlineCalls, optimize } from './index.ts';

const WORDS = 16;
const [OUT, ALIAS, INPUT, SHARED, LOCAL, TABLE] = [0, 1, 2, 3, 4, 5];
const FIRST_WORD = 8;
const EDGES = [0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 255, -1, -2, -4, 2 ** 30, 2 ** 31 - 1, 2 ** 31 - 2, -(2 ** 31)];
const VIEW = { i8: 'Int8', u8: 'Uint8', i16: 'Int16', u16: 'Uint16', i32: 'Int32', u32: 'Uint32', f32: 'Float32' };
const fill = (salt) => Uint32Array.from({ length: WORDS }, (_, i) => (i % 3 ? (i * salt) % 19 : 0x3f80c0fe + i * salt));

function randomSource(seed) {
  let state = seed;
  const below = (n) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * n);
  };
  return { below, pick: (list) => list[below(list.length)] };
}

/** With `guarded`, no float that does not fit is converted to an integer. */
function randomKernel({ below, pick }, guarded) {
  const b = new Builder(6);
  const i32 = (n) => constant('i32', n);
  let scope = { values: [], variables: [], labels: [], isPure: true, callees: [] };
  const nested = (build, labels = []) => {
    const outer = scope;
    const { values, variables } = outer;
    scope = { ...outer, values: [...values], variables: [...variables], labels: [...outer.labels, ...labels] };
    build();
    scope = outer;
  };
  const keep = (...values) => scope.values.push(...values);
  const integerType = () => pick(['i32', 'i32', 'i32', 'i32', 'u32', 'u32', 'i64', 'u64']);
  const anyType = () => pick([integerType(), integerType(), integerType(), 'f32', 'f64', 'bool']);
  const literal = (type) =>
    constant(type, isFloat(type) ? pick([0, -0, 1, -1, 0.5, 3, 4, Number.NaN]) : pick([below(5), pick(EDGES)]));
  const value = (type) => {
    const known = scope.values.filter((v) => v.type === type);
    return known.length ? pick(known.slice(below(3) ? -3 : 0)) : literal(type);
  };
  const operand = (type) => (below(5) < 2 ? literal(type) : value(type));
  const condition = (depth = 2) => {
    const choice = below(depth ? 8 : 5);
    if (choice === 0) return value('bool');
    if (choice === 5) return b.op('not', condition(depth - 1));
    if (choice > 5) return b.op(pick(['and', 'and', 'or', 'xor']), condition(depth - 1), condition(depth - 1));
    const type = pick([integerType(), 'i32', 'i32', 'f32']);
    const args = [value(type), operand(type)];
    return b.op(pick(['lt', 'lt', 'le', 'eq', 'ne']), ...(below(3) ? args : args.reverse()));
  };
  const observe = (...values) =>
    scope.isPure || b.emit({ kind: 'log', message: { parts: ['', ...values.map(() => '')], values } });
  const when = (test, build) => b.if(test, () => nested(build));

  const risky = () => {
    const type = integerType();
    const op = pick(['div', 'rem', 'shl', 'shr']);
    const isShift = op.startsWith('sh');
    const [x, y] = [value(type), operand(isShift ? 'u32' : type)];
    if (!guarded) return keep(b.op(op, x, y));
    const isSafe = isShift ? b.op('lt', y, constant('u32', 32)) : b.op('lt', constant(type, 0), y);
    const run = () =>
      b.op(op, x, isShift ? b.op('and', y, constant('u32', 31)) : b.op('select', isSafe, y, constant(type, 1)));
    if (below(2)) return keep(run());
    const result = b.declare(x);
    when(isSafe, () => b.set(result, run()));
    keep(b.get(result));
  };
  const access = () => {
    const memory = scope.isPure ? TABLE : pick([OUT, OUT, ALIAS, INPUT, SHARED, LOCAL, LOCAL, TABLE]);
    const type = pick(['i32', 'i32', 'i32', 'i32', 'u32', 'u32', 'u8', 'i8', 'i16', 'u16']);
    const lanes = sizeOf(type) === 4 && below(5) === 0 ? 2 : 1;
    let index = memory === LOCAL && below(8) ? i32(below(4)) : value('i32');
    if (below(2)) index = b.op('add', b.op(pick(['mul', 'add', 'sub']), index, operand('i32')), operand('i32'));
    const run = (guard) => {
      const address = { memory, index, stride: 4, offset: 0 };
      if (memory === INPUT || memory === TABLE || below(2)) keep(...b.load(address, type, lanes, guard));
      else if (memory === OUT && type === 'i32' && below(4) === 0) {
        b.emit({ kind: 'atomic', op: 'add', type, address, guard, args: [value(type)], result: b.register(type) });
      } else
        b.store(
          address,
          type,
          Array.from({ length: lanes }, () => value(registerType(type))),
          guard,
        );
    };
    const inRange = b.op('lt', b.convert(index, 'u32'), constant('u32', WORDS - 1));
    const style = below(3);
    if (style === 0) index = b.op('and', index, i32(7));
    if (style < 2) return run(style ? inRange : undefined);
    const result = b.declare(i32(0));
    when(inRange, () => {
      run();
      b.set(result, value('i32'));
    });
    keep(b.get(result));
  };
  const loop = (depth) => {
    const isDescending = below(3) === 0;
    const limit = below(2) ? i32(below(6)) : b.op(isDescending ? 'and' : pick(['and', 'min']), value('i32'), i32(7));
    const first = isDescending ? b.op('sub', limit, i32(1)) : b.op('and', operand('i32'), i32(pick([0, 0, 3])));
    const counter = b.declare(first);
    const step = i32((isDescending ? -1 : 1) * pick([1, 1, 2, 4]));
    keep(limit);
    b.labelled('loop', (label) =>
      nested(() => {
        const i = b.get(counter);
        keep(i);
        b.if(
          isDescending ? b.op('le', i32(0), i) : b.op('lt', i, limit),
          () => {},
          () => b.break(label),
        );
        b.labelled('block', (next) => nested(() => statements(depth), [next]));
        b.set(counter, b.op('add', b.get(counter), step));
      }, [label]),
    );
    keep(b.get(counter));
  };
  const jump = () => {
    if (!scope.isPure && below(8) === 0) b.emit({ kind: 'return', values: [] });
    else if (scope.labels.length) b.break(pick(scope.labels));
  };
  const branch = (depth) => () =>
    nested(() => {
      if (below(4)) statements(depth);
      if (below(4) === 0) jump();
    });

  /** Compares near relatives of two values under a condition on them, where a forgotten wrap would show. */
  const relatives = () => {
    const type = pick(['i32', 'i32', 'u32']);
    const pair = [pick(scope.values.filter((v) => v.type === 'i32')), value('i32')];
    const near = (x) => b.op(pick(['add', 'add', 'add', 'sub', 'min', 'max']), b.convert(x, type), literal(type));
    const compare = () => b.op(pick(['lt', 'le', 'ne']), ...(below(3) ? pair : pair.toReversed()).map(near));
    when(compare(), () => observe(compare(), compare(), b.op('sub', ...pair)));
  };
  const arithmetic = () => {
    const type = integerType();
    keep(
      b.op(
        pick(['add', 'add', 'add', 'sub', 'sub', 'mul', 'and', 'or', 'xor', 'min', 'max']),
        value(type),
        operand(type),
      ),
    );
  };
  const assign = () => {
    const variable = pick(scope.variables);
    if (!variable) return;
    const isStep = isInteger(variable.type) && below(2);
    const next = operand(variable.type);
    b.set(variable, isStep ? b.op(pick(['add', 'sub', 'mul', 'min']), b.get(variable), next) : next);
  };
  const read = () => scope.variables.length && keep(b.get(pick(scope.variables)));
  const leaves = [
    ...[
      arithmetic,
      arithmetic,
      arithmetic,
      arithmetic,
      risky,
      risky,
      access,
      access,
      access,
      assign,
      assign,
      read,
      read,
    ],
    () => keep(b.op(pick(['neg', 'not', 'abs', 'clz', 'popcount']), value('i32'))),
    (type = pick(['f32', 'f64'])) =>
      keep(b.op(pick(['add', 'sub', 'mul', 'div']), b.op(pick(['neg', 'abs']), value(type)), operand(type))),
    () => keep(b.convert(value(integerType()), pick([integerType(), integerType(), 'f32', 'f64']))),
    (type = pick(['i32', 'u32', 'i64', 'u64', 'bool'])) => keep(...b.toWords(value(type))),
    (type = pick(['i64', 'u64'])) =>
      keep(b.fromWords(below(2) ? b.toWords(value(type)) : [value('u32'), value('u32')], type)),
    (type = anyType()) => keep(b.op('select', condition(), operand(type), operand(type))),
    (x = value('f32')) => when(b.op('lt', b.op('abs', x), constant('f32', 99)), () => observe(b.convert(x, 'i32'))),
    relatives,
    relatives,
    () => keep(condition()),
    () => observe(condition(), value(anyType())),
    () => observe(value('i32'), value(integerType())),
    () => scope.variables.push(b.declare(operand(anyType()))),
    () => scope.isPure || below(3) || b.emit({ kind: 'barrier', scope: 'all' }),
    () => {
      const message = { parts: [`check ${b.id()} `, ''], values: [value('i32')] };
      if (!scope.isPure)
        b.emit({ kind: 'check', reason: 'assertion', condition: b.op('or', condition(), condition()), message });
    },
    () => {
      if (!scope.callees.length) return;
      const results = [b.register('i32')];
      b.emit({ kind: 'call', callee: pick(scope.callees), args: [operand('i32'), value('i32')], results });
      keep(...results);
    },
  ];
  function statements(depth, count = 1 + below(6)) {
    for (let i = 0; i < count && !b.ended; i++) {
      const choice = depth ? below(16) : -1;
      if (choice === 0) loop(depth - 1);
      else if (choice === 1) b.labelled('block', (label) => nested(branch(depth - 1), [label]));
      else if (choice >= 2 && choice < 5)
        b.if(condition(), branch(depth - 1), below(2) ? branch(depth - 1) : undefined);
      else pick(leaves)();
    }
  }

  const functions = ['first', 'second'].map((name, i) => {
    const params = [b.register('i32'), b.register('i32')];
    scope = { values: [...params], variables: [], labels: [], isPure: true, callees: i ? ['first'] : [] };
    const body = b.collect(() => {
      statements(2);
      b.emit({ kind: 'return', values: [value('i32')] });
    });
    return { name, params, results: ['i32'], body };
  });
  scope = { values: [], variables: [], labels: [], isPure: false, callees: ['first', 'second'] };
  const multiple = b.register('i32');
  b.emit({ kind: 'argument', word: FIRST_WORD + 3, result: multiple, multipleOf: 4 });
  keep(
    multiple,
    b.builtin('groupId', 0),
    b.builtin('localId', 0),
    b.argument(FIRST_WORD, 'i32'),
    b.count(FIRST_WORD + 1),
  );
  keep(b.argument(FIRST_WORD + 2, 'u32'), b.convert(value('i32'), 'f32'), b.convert(value('i32'), 'i64'));
  scope.variables.push(b.declare(operand('i32')), b.declare(i32(0)));
  statements(3, 24);
  observe(...scope.variables.map((variable) => b.get(variable)));

  const buffer = { space: 'buffer', lengthWord: FIRST_WORD + 4, align: 16 };
  const memories = [
    { ...buffer, writable: true, aliasGroup: 0 },
    { ...buffer, writable: true, aliasGroup: 0 },
    { ...buffer, writable: false },
    { space: 'shared', length: WORDS },
    { space: 'local', length: WORDS },
    { space: 'constant', length: WORDS, words: [...fill(7)] },
  ].map((memory, id) => ({ ...memory, id, name: `m${id}`, elementSize: 4 }));
  const shape = { groupSize: [8, 1, 1], subgroupSize: 8, occupancy: 0, checked: false, argumentWords: FIRST_WORD + 5 };
  return { name: 'random', ...shape, memories, functions, body: b.body, sources: [], nextId: b.nextId };
}

const isTrap = ({ op, args, result }, [x]) =>
  op === 'convert' && isFloat(args[0].type) && isInteger(result.type) && !(Math.abs(x) < 2 ** 31);

/** Runs one thread and gives its effects. An access out of range throws. */
function interpret(kernel, inputs, guarded, onResult = () => {}) {
  const out = fill(3);
  const arrays = [out, out, fill(5), fill(11), new Uint32Array(WORDS), fill(7)];
  const effects = { out, shared: arrays[SHARED], logs: [], failure: undefined, barriers: 0 };
  const slots = [];
  const read = (value) => (value.kind === 'constant' ? value.value : slots[value.id]);
  const define = (register, value) => {
    slots[register.id] = value;
    onResult(register, value);
  };
  const memoryOp = (verb, { address, type }, lane, value) => {
    const byte = read(address.index) * address.stride + address.offset + lane * sizeOf(type);
    const view = new DataView(arrays[address.memory].buffer);
    return verb === 'get' ? view[`get${VIEW[type]}`](byte, true) : view[`set${VIEW[type]}`](byte, value, true);
  };
  const run = (body) => {
    for (const s of body) {
      const runs = !s.guard || read(s.guard);
      let jump = null;
      if (s.kind === 'op') {
        const args = s.args.map(read);
        if (guarded && isTrap(s, args)) throw new Error(`unguarded ${s.op} of ${args}`);
        define(s.result, foldOp(s.op, args, operandType(s.op, s.args), s.result.type));
      } else if (s.kind === 'builtin') define(s.result, inputs[s.name]);
      else if (s.kind === 'argument')
        define(s.result, constant(s.result.type, inputs.words[s.word - FIRST_WORD]).value);
      else if (s.kind === 'declare' || s.kind === 'set') slots[s.variable.id] = read(s.value);
      else if (s.kind === 'get') define(s.result, slots[s.variable.id]);
      else if (s.kind === 'load') for (const [i, r] of s.results.entries()) define(r, runs ? memoryOp('get', s, i) : 0);
      else if (s.kind === 'store') for (const [i, v] of s.values.entries()) runs && memoryOp('set', s, i, read(v));
      else if (s.kind === 'atomic') runs && memoryOp('set', s, 0, memoryOp('get', s, 0) + read(s.args[0]));
      else if (s.kind === 'barrier') arrays[SHARED][effects.barriers++ % WORDS]++;
      else if (s.kind === 'log') effects.logs.push(s.message.values.map(read));
      else if (s.kind === 'check') {
        if (!read(s.condition)) effects.failure ??= s.message.parts[0] + s.message.values.map(read);
      } else if (s.kind === 'call') {
        const callee = kernel.functions.find(({ name }) => name === s.callee);
        for (const [i, param] of callee.params.entries()) define(param, read(s.args[i]));
        define(s.results[0], read(run(callee.body).values[0]));
      } else if (s.kind === 'if') jump = run(read(s.condition) ? s.consequent : s.alternate);
      else if (s.kind === 'break' || s.kind === 'return') jump = s;
      else {
        do jump = run(s.body);
        while (!jump && s.kind === 'loop');
        if (jump?.label === s.label) jump = undefined;
      }
      if (jump) return jump;
    }
  };
  run(kernel.body);
  return effects;
}

function checkAnalyses(kernel) {
  const [rangeOf, alignmentOf] = [analyzeRanges(kernel), analyzeAlignment(kernel)];
  return (register, value) => {
    if (!isInteger(register.type)) return;
    const [min, max] = rangeOf(register);
    if (value < min || value > max || BigInt(value) % BigInt(alignmentOf(register))) {
      throw new Error(`register ${register.id} is ${value}, not ${min} to ${max} by ${alignmentOf(register)}`);
    }
  };
}

test('optimising a random kernel keeps its effects and its guards, and the analyses hold on every run', () => {
  const property = fc.property(fc.nat(), fc.boolean(), (seed, guarded) => {
    const random = randomSource(seed);
    const original = randomKernel(random, guarded);
    const optimized = optimize(original);
    const versions = [original, inlineCalls(original), optimized, foldAddresses(optimize(optimized))];
    versions.forEach(validate);
    const checks = versions.map(checkAnalyses);
    for (let run = 0; run < 6; run++) {
      const word = () => (random.below(3) ? random.below(12) - 2 : random.pick(EDGES));
      const words = [word(), word() & 0x7fffffff, word(), word() & ~3];
      const inputs = { localId: random.below(8), groupId: random.pick([0, 1, 2, 2 ** 28 - 1]), words };
      const [expected, ...actual] = versions.map((kernel, i) => interpret(kernel, inputs, guarded, checks[i]));
      expect(actual).toEqual(actual.map(() => expected));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150, endOnFailure: true });
}, 60_000);
