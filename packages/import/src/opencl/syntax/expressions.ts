/** Parses expressions, and notes which variables they assign or point into. */
import type { Span } from '@lockstep-gpu/compiler';
import { Refusal } from '../../shared/refusal.ts';
import { alignOf, findField, INT, lanesOf, sizeOf, type Type, ULONG } from '../types.ts';
import type { Cursor } from './cursor.ts';
import { requireComplete, startsType, typeName } from './declarators.ts';
import { characterLiteral, literal, numberLiteral, quotedBytes } from './literals.ts';
import { quote } from './tokens.ts';
import type { Expression, Variable } from './tree.ts';

const LEVELS = ['||', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'];
const PRECEDENCE = new Map(LEVELS.flatMap((ops, level) => ops.split(' ').map((op) => [op, level] as const)));
const ASSIGNMENT = /^([-+*/%&|^]|<<|>>)?=$/;

const MEASURES = new Map<string, (type: Type, at: Span) => Expression>([
  ['sizeof', (type, at) => literal(ULONG, sizeOf(type), at)],
  ['__alignof__', (type, at) => literal(ULONG, alignOf(type), at)],
  ['_Alignof', (type, at) => literal(ULONG, alignOf(type), at)],
  ['vec_step', (type, at) => literal(INT, lanesOf(type) === 3 ? 4 : lanesOf(type), at)],
]);

/** The variable that an expression is a part of, with the part's type if its place is plain to see. */
function partOf(e: Expression): { variable: Variable; type: Type | undefined } | undefined {
  const path: Expression[] = [];
  let root = e;
  for (; root.kind === 'member' || root.kind === 'index'; root = root.base) path.push(root);
  if (root.kind !== 'variable' && root.kind !== 'compound') return undefined;
  let type: Type | undefined = root.variable.type;
  for (const step of path.reverse()) {
    if (type?.kind === 'pointer') return undefined;
    if (step.kind === 'member' && type?.kind === 'struct') type = findField(type, step.name)?.type;
    else if (step.kind === 'index' && type?.kind === 'array') {
      const index = step.index.kind === 'literal' ? Number(step.index.value.value) : -1;
      type = index >= 0 && index < type.length! ? type.element : undefined;
    }
  }
  return { variable: root.variable, type };
}

function mark(e: Expression, fact: 'isAssigned' | 'isAddressed'): Expression {
  const part = partOf(e);
  if (part) part.variable[fact] = true;
  return e;
}

function nameOrCall(p: Cursor): Expression {
  const { text: name, at } = p.next();
  const meaning = p.lookUp(name);
  if (meaning?.kind === 'variable') return { kind: 'variable', variable: meaning, at };
  if (meaning?.kind === 'enumerator') return { ...meaning.value, at };
  if (p.accept('(')) {
    const overloads = meaning?.kind === 'function' ? meaning.overloads : [];
    return { kind: 'call', name, overloads, args: p.list(')', () => assignment(p)), at: p.since(at) };
  }
  if (name.startsWith('CLK_')) return { kind: 'unsupported', construct: `the image constant ${quote(name)}`, at };
  if (meaning) throw new Refusal('OpenCL C has no pointers to functions', at);
  throw new Refusal(
    `${quote(name)} is not declared`,
    at,
    'If the host program defines it with -D, give it in `defines`.',
  );
}

function primary(p: Cursor): Expression {
  const { kind, at } = p.peek();
  if (kind === 'number') return numberLiteral(p.next());
  if (kind === 'character') return characterLiteral(p.next());
  if (kind === 'name' && !startsType(p)) return nameOrCall(p);
  if (kind === 'string') {
    const pieces: number[][] = [];
    while (p.peek().kind === 'string') pieces.push(quotedBytes(p.next()));
    return { kind: 'string', bytes: Uint8Array.from([...pieces.flat(), 0]), at };
  }
  if (!p.accept('(')) throw p.expected('an expression');
  const inner: Expression = p.is('{') ? { kind: 'statements', body: p.grammar.block(p), at } : expression(p);
  p.expect(')');
  return inner;
}

function postfix(p: Cursor, first: Expression): Expression {
  const start = first.at;
  for (let base = first; ; ) {
    if (p.accept('[')) {
      const index = expression(p);
      p.expect(']');
      base = { kind: 'index', base, index, at: p.since(start) };
    } else if (p.is('.') || p.is('->')) {
      if (p.next().text === '->') base = { kind: 'index', base, index: literal(INT, 0, start), at: p.since(start) };
      base = { kind: 'member', base, name: p.name().text, at: p.since(start) };
    } else {
      // An array that is not indexed by literals all the way down turns into a pointer.
      const part = partOf(base);
      if (part && (!part.type || part.type.kind === 'array')) part.variable.isAddressed = true;
      if (!p.is('++') && !p.is('--')) return base;
      const op = p.next().text === '++' ? '+' : '-';
      base = { kind: 'step', op, isPrefix: false, operand: mark(base, 'isAssigned'), at: p.since(start) };
    }
  }
}

function bracketedType(p: Cursor): Type | undefined {
  if (!p.is('(') || !startsType(p, 1)) return undefined;
  p.next();
  const type = typeName(p);
  p.expect(')');
  return type;
}

function castOrLiteral(p: Cursor, declared: Type, at: Span): Expression {
  if (p.is('{')) {
    const variable: Variable = {
      kind: 'variable',
      name: 'literal',
      at,
      isStatic: false,
      ...p.grammar.initializer(p, declared),
    };
    return postfix(p, { kind: 'compound', variable, at });
  }
  if (declared.kind !== 'vector' || !p.is('(') || startsType(p, 1)) {
    return { kind: 'cast', type: declared, operand: unary(p), at: p.since(at) };
  }
  p.next();
  const items = p.list(')', () => assignment(p));
  // In `(float4)(p)[i]` and `(float4)(v).x` the brackets are an ordinary operand's.
  if (items.length === 1 && p.evaluator.typeOf(items[0]!).kind !== 'scalar') {
    return { kind: 'cast', type: declared, operand: postfix(p, items[0]!), at: p.since(at) };
  }
  return postfix(p, { kind: 'vector', type: declared, items, isPadded: false, at: p.since(at) });
}

function unary(p: Cursor): Expression {
  const { kind, text, at } = p.peek();
  const operand = () => p.nested(() => unary(p));
  if (kind === 'punctuator' && /^([-+!~*&]|\+\+|--)$/.test(text)) {
    p.next();
    if (text.length === 1) {
      return {
        kind: 'unary',
        op: text,
        operand: text === '&' ? mark(operand(), 'isAddressed') : operand(),
        at: p.since(at),
      };
    }
    const op = text === '++' ? '+' : '-';
    return { kind: 'step', op, isPrefix: true, operand: mark(operand(), 'isAssigned'), at: p.since(at) };
  }
  const measure = MEASURES.get(text);
  if (measure) {
    p.next();
    const type = p.nested(() => bracketedType(p)) ?? p.evaluator.typeOf(operand());
    requireComplete(type, `the operand of ${text}`, at);
    return measure(type, p.since(at));
  }
  if (text !== '(' || !startsType(p, 1)) return postfix(p, primary(p));
  return p.nested(() => castOrLiteral(p, bracketedType(p)!, at));
}

function binary(p: Cursor, least: number): Expression {
  const { at } = p.peek();
  let left = unary(p);
  while ((PRECEDENCE.get(p.peek().text) ?? -1) >= least) {
    const op = p.next().text;
    const right = binary(p, PRECEDENCE.get(op)! + 1);
    left = { kind: 'binary', op, left, right, mayContract: p.mayContract, at: p.since(at) };
  }
  return left;
}

function conditional(p: Cursor): Expression {
  return p.nested(() => {
    const test = binary(p, 0);
    if (!p.accept('?')) return test;
    const yes = expression(p);
    p.expect(':');
    return { kind: 'choice', test, yes, no: conditional(p), at: p.since(test.at) };
  });
}

export function assignment(p: Cursor): Expression {
  const left = conditional(p);
  if (!ASSIGNMENT.test(p.peek().text)) return left;
  const op = p.next().text.slice(0, -1);
  const right = p.nested(() => assignment(p));
  return {
    kind: 'assign',
    op,
    left: mark(left, 'isAssigned'),
    right,
    mayContract: p.mayContract,
    at: p.since(left.at),
  };
}

export function expression(p: Cursor): Expression {
  let left = assignment(p);
  while (p.accept(',')) {
    left = { kind: 'binary', op: ',', left, right: assignment(p), mayContract: false, at: p.since(left.at) };
  }
  return left;
}

export const integer = (p: Cursor): bigint => p.evaluator.integer(conditional(p));
