/** Lifts statements, and inlines functions. */
import { constant, type Value } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import { quote } from '../syntax/tokens.ts';
import type { Definition, Expression, Node, Statement } from '../syntax/tree.ts';
import { isIntegral, promoted } from '../types.ts';
import { type Context, type Frame, NOTHING, type Operand } from './context.ts';
import { convert, described, scalarAs, truthOf } from './conversions.ts';
import { allocate, blankParts, declareCells, put, read, requireValue } from './places.ts';
import { bind, declare } from './variables.ts';

const conditionOf = (cx: Context, test: Expression): Value => cx.located(test.at, () => truthOf(cx, cx.value(test)));

function frameOf(cx: Context): Frame {
  const frame = cx.frames.at(-1);
  if (!frame) throw cx.refuse('a jump, loop or `switch` cannot stand here');
  return frame;
}

function withLabels(cx: Context, labels: Pick<Frame, 'breakLabel' | 'continueLabel'>, lift: () => void): void {
  const frame = frameOf(cx);
  const { breakLabel, continueLabel } = frame;
  Object.assign(frame, labels);
  cx.nested(lift);
  Object.assign(frame, { breakLabel, continueLabel });
}

function loop(cx: Context, { test, testsFirst, step, body }: Node<'loop'>): void {
  const { b } = cx;
  b.labelled('loop', (breakLabel) => {
    const leaveUnlessTrue = () => test && b.if(b.op('not', conditionOf(cx, test)), () => b.break(breakLabel));
    if (testsFirst) leaveUnlessTrue();
    b.labelled('block', (continueLabel) => withLabels(cx, { breakLabel, continueLabel }, () => run(cx, body)));
    if (step) cx.value(step);
    if (!testsFirst) leaveUnlessTrue();
  });
}

/** Each section runs if the one that was picked is no later, which is C's falling through. */
function switchOn(cx: Context, { value, sections }: Node<'switch'>): void {
  const { b } = cx;
  const operand = cx.value(value);
  if (!isIntegral(operand.type)) throw cx.refuse(`\`switch\` needs an integer, not ${described(operand.type)}`);
  const tested = scalarAs(cx, operand, promoted(operand.type));
  const fallback = sections.findIndex(({ labels }) => labels.includes(undefined));
  let picked = int(fallback < 0 ? sections.length : fallback);
  for (const [n, { labels, body }] of sections.entries()) {
    cx.spend(labels.length);
    for (const label of labels) {
      if (label !== undefined)
        picked = b.op('select', b.op('eq', tested, constant(tested.type, label)), int(n), picked);
    }
    for (const s of body) {
      if (s.kind !== 'declare' || s.variable.isStatic) continue;
      cx.located(s.at, () => declare(cx, s.variable, true));
    }
  }
  b.labelled('block', (breakLabel) =>
    withLabels(cx, { breakLabel }, () => {
      for (const [n, { body }] of sections.entries()) {
        b.if(b.op('le', picked, int(n)), () => {
          for (const s of body) {
            if (s.kind !== 'declare') run(cx, s);
            else if (s.variable.initializer && !s.variable.isStatic) cx.located(s.at, () => initializeInPlace(cx, s));
          }
        });
      }
    }),
  );
}

/** For a variable that was declared ahead of its `switch`. */
function initializeInPlace(cx: Context, { variable }: Node<'declare'>): void {
  const hoisted = cx.places.get(variable)!;
  const fresh = declare(cx, variable);
  if (!('cells' in fresh)) return;
  put(
    cx,
    hoisted,
    fresh.cells.map((cell) => cell.get()),
  );
  cx.places.set(variable, hoisted);
}

function lift(cx: Context, s: Statement): void {
  switch (s.kind) {
    case 'expression':
      cx.value(s.value);
      break;
    case 'declare':
      if (!s.variable.isStatic) declare(cx, s.variable);
      break;
    case 'block':
      for (const each of s.body) run(cx, each);
      break;
    case 'if': {
      const condition = conditionOf(cx, s.test);
      cx.nested(() =>
        cx.b.if(
          condition,
          () => run(cx, s.yes),
          () => s.no && run(cx, s.no),
        ),
      );
      break;
    }
    case 'loop':
      loop(cx, s);
      break;
    case 'switch':
      switchOn(cx, s);
      break;
    case 'return':
      frameOf(cx).leave(s.value ? cx.value(s.value) : NOTHING);
      break;
    default: {
      const label = frameOf(cx)[`${s.kind}Label`];
      if (label === undefined) throw cx.refuse(`this \`${s.kind}\` is outside a loop`);
      cx.b.break(label);
    }
  }
}

export const run = (cx: Context, s: Statement): void => cx.located(s.at, () => lift(cx, s));

/** Runs a function's body with its parameters bound. */
export function runBody(cx: Context, frame: Frame, args: readonly Operand[]): void {
  const { definition } = frame;
  const converted = definition.params.map(({ type }, i) => convert(cx, args[i]!, type));
  for (const [i, param] of definition.params.entries()) bind(cx, param, converted[i]!);
  cx.frames.push(frame);
  for (const statement of definition.body!) run(cx, statement);
  cx.frames.pop();
}

export function inline(cx: Context, definition: Definition, args: readonly Operand[]): Operand {
  const { name, body, result: type, returns } = definition;
  if (type.kind !== 'void') requireValue(cx, type);
  if (!cx.groupSize)
    return type.kind === 'void' ? NOTHING : read(cx, { type, pointer: allocate(cx, name, type, 'local') });
  if (!body) throw cx.refuse(`${quote(name)} is declared but never defined`);
  if (cx.frames.some((frame) => frame.definition === definition)) {
    throw cx.refuse(`${quote(name)} calls itself, and OpenCL C has no recursion`);
  }

  let parts: Operand['parts'] = blankParts(type);
  if (returns === (body.at(-1)?.kind === 'return' ? 1 : 0)) {
    const leave = (value: Operand) => {
      parts = convert(cx, value, type).parts;
    };
    cx.nested(() => runBody(cx, { definition, leave }, args));
    return { type, parts };
  }
  const cells = declareCells(cx, parts);
  cx.b.labelled('block', (label) => {
    const leave = (value: Operand) => {
      for (const [i, part] of convert(cx, value, type).parts.entries()) cells[i]!.set!(part);
      cx.b.break(label);
    };
    cx.nested(() => runBody(cx, { definition, leave }, args));
  });
  return { type, parts: cells.map((cell) => cell.get()) };
}
