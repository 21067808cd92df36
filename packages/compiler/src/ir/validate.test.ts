import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { KernelError } from '../errors.ts';
import { Builder } from './builder.ts';
import { formatKernel } from './format.ts';
import { constant } from './scalars.ts';
import { validate } from './validate.ts';

const int = (value) => constant('i32', value);
const at = (memory, index = int(0), offset = 0) => ({ memory, index, stride: 4, offset });
const [OUT, IN, TILE, TABLE] = [0, 1, 2, 3];

function kernelOf(build, more = {}) {
  const b = new Builder(4);
  const functions = [];
  const body = b.collect(() => build(b, functions));
  return {
    name: 'k',
    groupSize: [64, 1, 1],
    subgroupSize: 32,
    occupancy: 0,
    checked: true,
    argumentWords: 10,
    memories: [
      { id: OUT, name: 'out', space: 'buffer', elementSize: 4, writable: true, align: 4, lengthWord: 8 },
      { id: IN, name: 'in', space: 'buffer', elementSize: 4, writable: false, align: 16, lengthWord: 9 },
      { id: TILE, name: 'tile', space: 'shared', elementSize: 4, length: 64 },
      { id: TABLE, name: 'table', space: 'constant', elementSize: 4, length: 2, words: [5, 7] },
    ],
    functions,
    body,
    sources: [{ text: 'source' }],
    nextId: b.nextId,
    ...more,
  };
}

const routine = (b, build, name = 'f') => ({ name, params: [], results: [], body: b.collect(build) });
const end = (b, ...values) => b.emit({ kind: 'return', values });

const sample = () =>
  kernelOf((b, functions) => {
    const x = b.register('i32');
    const body = b.collect(() => end(b, b.load(at(TABLE, x), 'f32')[0]));
    functions.push({ name: 'look_up', params: [x], results: ['f32'], body });
    b.at = { source: 0, start: 0, end: 3 };
    const i = b.declare(b.builtin('localId', 0));
    b.labelled('loop', (label) => {
      const index = b.get(i);
      const inRange = b.op('lt', index, b.count(8));
      b.if(
        inRange,
        () => b.set(i, b.op('add', index, int(1))),
        () => b.break(label),
      );
      const result = b.register('f32');
      b.emit({ kind: 'call', callee: 'look_up', args: [index], results: [result] });
      b.store(at(OUT, index, -4), 'f32', [result, constant('f32', 0.1)], inRange);
      b.emit({ kind: 'log', message: { parts: ['got ', ''], values: [result] } });
    });
    b.emit({ kind: 'barrier', scope: 'all' });
    const result = b.register('u32');
    b.emit({ kind: 'atomic', op: 'add', type: 'u32', address: at(TILE), args: [constant('u32', 1)], result });
  });

test('formatKernel shows every part of a kernel', () => {
  validate(sample());
  expect(formatKernel(sample())).toMatchInlineSnapshot(`
    "kernel "k" groupSize 64x1x1 subgroupSize 32 argumentWords 10 checked
    buffer @0 "out" elementSize 4 align 4 lengthWord 8 writable
    buffer @1 "in" elementSize 4 align 16 lengthWord 9
    shared @2 "tile" elementSize 4 length 64
    constant @3 "table" elementSize 4 length 2 words 5 7
    function look_up(%4: i32): f32 {
      %5: f32 = load.f32 @3[%4 * 4]
      return %5
    }
    body {
      %6: i32 = localId.x
      declare $7: i32 = %6
      loop L8 {
        %9: i32 = $7
        %10: i32 = argument 8 nonNegative
        %11: bool = lt %9, %10
        if %11 {
          %12: i32 = add %9, 1
          $7 = %12
        } else {
          break L8
        }
        %13: f32 = call look_up(%9)
        store.f32 @0[%9 * 4 - 4] %13, 0.1f if %11
        log "got {%13}"
      }
      barrier all
      %14: u32 = atomic.add.u32 @2[0 * 4] 1u
    }
    "
  `);
});

describe('validate refuses', () => {
  const op = (b, name, type, ...args) => b.emit({ kind: 'op', op: name, args, result: b.register(type) });
  const nest = (b, depth) => depth && b.labelled('block', () => nest(b, depth - 1));
  test.each([
    [
      'body[1]: register i32 5 is not in scope',
      (b) => {
        b.labelled('block', () => b.builtin('localId', 0));
        b.declare(b.body[0].body[0].result);
      },
    ],
    ['register f32 4 is defined as register i32', (b) => b.declare({ ...b.builtin('localId', 0), type: 'f32' })],
    ['id 0 is defined twice', (b) => b.emit({ kind: 'block', label: OUT, body: [] })],
    ['an id is 9, not an integer from 0 to 3', (b) => b.emit({ kind: 'block', label: 9, body: [] })],
    ['variable i32 4 is not in scope', (b) => b.set({ id: b.id(), type: 'i32' }, int(0))],
    ['label 7 is not in scope', (b) => b.break(7)],
    ['a statement follows this return', (b) => b.body.push({ kind: 'return', values: [] }, { kind: 'log' })],
    ['the type of args[1] is "u32", not i32', (b) => op(b, 'add', 'i32', int(1), constant('u32', 1))],
    ['the type of the operand of sqrt is "i32", not f32 or f64', (b) => op(b, 'sqrt', 'i32', int(1))],
    ['a result\'s type is "i32", not bool', (b) => op(b, 'lt', 'i32', int(1), int(1))],
    ['a bitcast from i32 to f64 changes the width', (b) => op(b, 'bitcast', 'f64', int(1))],
    ['op is "constructor", not an operation', (b) => op(b, 'constructor', 'i32')],
    ['value is 0.1, not a value of f32', (b) => b.declare({ kind: 'constant', type: 'f32', value: 0.1 })],
    ['value is "1", not a value of i32', (b) => b.declare({ kind: 'constant', type: 'i32', value: '1' })],
    ['memory "in" is read-only', (b) => b.store(at(IN), 'i32', [int(0)])],
    ['memory 9 does not exist', (b) => b.load(at(9), 'i32')],
    ['stride 4 and offset 0 must be multiples of 8', (b) => b.load(at(IN), 'f64')],
    ['the number of values is 3, not 1 or 2 or 4', (b) => b.load(at(IN), 'f32', 3)],
    ['word is 10, not an integer from 0 to 9', (b) => b.count(10)],
    ['a barrier has no field "address"', (b) => b.emit({ kind: 'barrier', scope: 'all', address: at(IN) })],
    ['message.parts has 0 entries, not 1', (b) => b.emit({ kind: 'log', message: { parts: [], values: [] } })],
    ['function "f" is not defined earlier', (b) => b.emit({ kind: 'call', callee: 'f', args: [], results: [] })],
    [
      'a function is pure, so it cannot hold a builtin',
      (b, all) => all.push(routine(b, () => b.builtin('localId', 0))),
    ],
    ['a function reads only constant memory', (b, all) => all.push(routine(b, () => b.load(at(IN), 'f32')))],
    ['a function must end in a return', (b, all) => all.push(routine(b, () => {}))],
    ['a function returns only at its end', (b, all) => all.push(routine(b, () => b.labelled('block', () => end(b))))],
    ['name is "f()", not letters, digits', (b, all) => all.push(routine(b, () => end(b), 'f()'))],
    ['blocks are nested more than 500 deep', (b) => nest(b, 502)],
  ])('%s', (message, build) => {
    expect(() => validate(kernelOf(build))).toThrow(message);
  });

  test('a subgroup size that does not divide the group', () => {
    expect(() => validate(kernelOf(() => {}, { groupSize: [48, 1, 1] }))).toThrow(
      'in kernel "k": invalid IR: subgroupSize is 32, not a divisor of 48',
    );
  });

  test('a block that holds itself', () => {
    const cycle = { kind: 'if', condition: constant('bool', true), consequent: [], alternate: [] };
    cycle.consequent.push(cycle);
    expect(() => validate(kernelOf(() => {}, { body: [cycle] }))).toThrow(KernelError);
  });
});

test('whatever a field is replaced by, validate either accepts printable IR or throws a KernelError', () => {
  const fieldsOf = (holder) =>
    Object.entries(holder).flatMap(([key, value]) => [
      [holder, key],
      ...(value === Object(value) ? fieldsOf(value) : []),
    ]);
  const junk = fc.oneof(
    fc.anything({ withBigInt: true, withNullPrototype: true }),
    fc.nat(20),
    fc.constant([undefined]),
  );
  fc.assert(
    fc.property(fc.nat(), junk, (choice, value) => {
      const holder = { kernel: sample() };
      const fields = fieldsOf(holder);
      const [owner, key] = fields[choice % fields.length];
      owner[key] = value;
      try {
        validate(holder.kernel);
      } catch (error) {
        expect(error).toBeInstanceOf(KernelError);
        return;
      }
      formatKernel(holder.kernel);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
