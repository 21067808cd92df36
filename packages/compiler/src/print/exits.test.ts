import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Builder } from '../ir/builder.ts';
import { constant } from '../ir/scalars.ts';
import { contains } from '../ir/walk.ts';
import { flattenExits } from './exits.ts';

const build = (fill) => {
  const builder = new Builder();
  fill(builder);
  return { functions: [], body: builder.body, nextId: builder.nextId };
};

/** Conditions are arguments, which `run` answers from a list of coin flips. */
const coin = (builder) => builder.argument(0, 'bool');
const mark = (builder) => builder.emit({ kind: 'log', message: { parts: [`${builder.id()}`], values: [] } });

function randomFlow(builder, next, labels, depth) {
  for (let count = 1 + next(3); count > 0; count--) {
    const choice = next(depth > 4 ? 2 : 6);
    const nested = (inner) => randomFlow(builder, next, inner, depth + 1);
    if (choice === 0 || (choice === 1 && !labels.length)) mark(builder);
    else if (choice === 1) builder.break(labels[next(labels.length)]);
    else if (choice < 4) {
      builder.if(
        coin(builder),
        () => nested(labels),
        () => next(2) && nested(labels),
      );
    } else {
      builder.labelled(choice === 4 ? 'block' : 'loop', (label) => {
        if (choice === 5) builder.if(coin(builder), () => builder.break(label));
        nested([...labels, label]);
      });
    }
  }
}

/** The marks passed. With `plainBreaks`, a break leaves the innermost construct whatever it names. */
function run(root, flips, plainBreaks) {
  const values = new Map();
  const marks = [];
  let flipped = 0;
  const read = (value) => (value.kind === 'constant' ? value.value : values.get(value.id));
  const step = (body) => {
    for (const s of body) {
      let exit: number | undefined;
      if (s.kind === 'log') marks.push(s.message.parts[0]);
      else if (s.kind === 'argument') values.set(s.result.id, flips[flipped++] ?? true);
      else if (s.kind === 'get') values.set(s.result.id, values.get(s.variable.id));
      else if (s.kind === 'declare' || s.kind === 'set') values.set(s.variable.id, read(s.value));
      else if (s.kind === 'break') exit = s.label;
      else if (s.kind === 'if') exit = step(read(s.condition) ? s.consequent : s.alternate);
      else {
        do exit = step(s.body);
        while (exit === undefined && s.kind === 'loop');
        if (plainBreaks || exit === s.label) exit = undefined;
      }
      if (exit !== undefined) return exit;
    }
  };
  step(root);
  return marks;
}

test('plain breaks take the same path as labelled ones', () => {
  const list = (item, length) => fc.array(item, { minLength: length, maxLength: length });
  const samePath = fc.property(list(fc.nat(), 200), list(fc.boolean(), 60), (choices, flips) => {
    let taken = 0;
    const kernel = build((builder) => randomFlow(builder, (count) => (choices[taken++] ?? 0) % count, [], 0));
    expect(run(flattenExits(kernel).body, flips, true)).toEqual(run(kernel.body, flips, false));
  });
  fc.assert(samePath, { seed: 1, numRuns: 1000 });
});

test('an exit that a plain break can make gets no flag', () => {
  const kernel = build((builder) =>
    builder.labelled('block', (outer) =>
      builder.labelled('loop', (loop) =>
        builder.labelled('block', () => {
          builder.if(coin(builder), () => builder.break(loop));
          builder.if(constant('bool', true), () => builder.break(outer));
          mark(builder);
        }),
      ),
    ),
  );
  expect(contains(flattenExits(kernel).body, ({ kind }) => kind === 'declare')).toBe(false);
});
