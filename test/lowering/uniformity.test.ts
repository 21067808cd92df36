/** Random control flow around barriers: what the uniformity rule accepts must hold at run time, and satisfy WGSL. */
import { Builder, constant, KernelError } from '@lockstep-gpu/compiler';
import { defineKernel, i32, inout, input, openDevice } from '@lockstep-gpu/core';
import { sanitizer } from '@lockstep-gpu/cpu';
import { webgpu } from '@lockstep-gpu/webgpu';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRequired } from '../environment.ts';

const THREADS = 8;
const [OUT, DATA, TABLE] = [0, 1, 2];
const int = (value) => constant('i32', value);
const at = (memory, index) => ({ memory, index, stride: 4, offset: 0 });

const source = fc.constantFrom('thread', 'thread', 'argument', 'data', 'table', 'broadcast', 'x', 'y');
const { body } = fc.letrec((tie) => ({
  body: fc.array(tie('step'), { minLength: 1, maxLength: 4 }),
  step: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'nesting' },
    fc.tuple(fc.constantFrom('barrier', 'work', 'work', 'x', 'y', 'return', 'assert'), source),
    fc.tuple(fc.constantFrom('break', 'break', 'leave'), source, fc.nat(2)),
    fc.tuple(fc.constant('if'), source, tie('body'), tie('body')),
    fc.tuple(fc.constantFrom('block', 'loop'), source, tie('body')),
  ),
}));

function build(program, b) {
  const thread = b.builtin('localId', 0);
  const variables = { x: b.declare(int(0)), y: b.declare(int(1)) };
  let salt = 0;
  const low = (value) => b.op('and', b.op('add', value, int(salt++)), int(3));
  const read = (name) => {
    if (name === 'thread') return thread;
    if (name === 'argument') return b.argument(10, 'i32');
    if (name === 'data' || name === 'table')
      return b.load(at(name === 'data' ? DATA : TABLE, low(read('x'))), 'i32')[0];
    if (name !== 'broadcast') return b.get(variables[name]);
    const result = b.register('u32');
    b.emit({ kind: 'broadcast', result, value: b.bitcast(thread, 'u32') });
    return b.bitcast(result, 'i32');
  };
  const emit = (steps, labels) => {
    for (const [kind, name, first, second] of steps) {
      const sometimes = (then, otherwise) => b.if(b.op('eq', low(read(name)), int(0)), then, otherwise);
      if (kind === 'barrier') b.emit({ kind, scope: 'all' });
      else if (kind === 'work')
        b.store(at(OUT, thread), 'i32', [b.op('add', b.load(at(OUT, thread), 'i32')[0], int(1))]);
      else if (kind in variables) b.set(variables[kind], b.op('add', read(name), int(1)));
      else if (kind === 'return') sometimes(() => b.emit({ kind, values: [] }));
      else if (kind === 'break') labels[first] && sometimes(() => b.break(labels[first]));
      else if (kind === 'leave') labels[first] && b.break(labels[first]);
      else if (kind === 'if') sometimes(...[first, second].map((branch) => () => emit(branch, labels)));
      else if (kind === 'block') b.labelled(kind, (label) => emit(first, [label, ...labels]));
      else if (kind === 'assert') {
        const condition = b.op('le', int(0), read(name));
        b.emit({ kind: 'check', reason: 'assertion', condition, message: { parts: ['negative'], values: [] } });
      } else {
        const left = b.declare(low(read(name)));
        b.labelled(kind, (label) => {
          b.if(b.op('eq', b.get(left), int(0)), () => b.break(label));
          b.set(left, b.op('sub', b.get(left), int(1)));
          emit(first, [label, ...labels]);
        });
      }
    }
  };
  emit([...program, ['barrier'], ['work']], []);
}

function kernelOf(program) {
  const b = new Builder(3);
  build(program, b);
  const buffer = { space: 'buffer', elementSize: 4, align: 4 };
  const memories = [
    { ...buffer, id: OUT, name: 'out', writable: true, lengthWord: 8 },
    { ...buffer, id: DATA, name: 'data', writable: false, lengthWord: 9 },
    { id: TABLE, name: 'table', space: 'constant', elementSize: 4, length: 4, words: [3, 0, 2, 1] },
  ];
  const ir = { name: 'random', checked: true, argumentWords: 11, memories, functions: [], sources: [] };
  return defineKernel({
    name: ir.name,
    params: { out: inout(i32), data: input(i32), n: i32 },
    groupSize: THREADS,
    translate: ({ groupSize, subgroupSize, occupancy }) => ({
      ...ir,
      groupSize,
      subgroupSize,
      occupancy,
      body: b.body,
      nextId: b.nextId,
    }),
  });
}

async function run(device, kernel, aliased) {
  const contents = Int32Array.of(...Array(THREADS).fill(0), 1, 2, 0, 3);
  const [first, second] = [device.upload(contents), device.upload(contents)];
  const out = first.view(0, THREADS);
  device.launch(kernel, { out, data: (aliased ? first : second).view(THREADS), n: 2 }, { groups: 1 });
  return out.read();
}

test('accepted kernels never diverge at a barrier, and give the same results through WGSL', async ({ skip }) => {
  const reference = await openDevice(sanitizer);
  const device = await openDevice(webgpu).catch((error) => {
    if (isRequired('webgpu')) throw error;
    skip(`webgpu is unavailable: ${error.message}`);
  });
  await fc.assert(
    fc.asyncProperty(body, fc.boolean(), async (program, aliased) => {
      const kernel = kernelOf(program);
      const expected = await run(reference, kernel, aliased).catch((error) => {
        fc.pre(!(error instanceof KernelError && error.message.includes('may not be reached')));
        throw error;
      });
      expect(await run(device, kernel, aliased)).toEqual(expected);
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 60) },
  );
  await Promise.all([reference.close(), device.close()]);
});
