/** Parses statements, declarations and whole files. */
import { Refusal } from '../../shared/refusal.ts';
import { isSameType, type Type } from '../types.ts';
import { Cursor, type Evaluator, type Grammar } from './cursor.ts';
import {
  type Attributes,
  attributes,
  type Declarator,
  declarator,
  requireComplete,
  specifiers,
  startsType,
} from './declarators.ts';
import { assignment, expression, integer } from './expressions.ts';
import { initializer } from './initializers.ts';
import { quote, type Token } from './tokens.ts';
import type { Definition, Expression, Section, Statement, Variable } from './tree.ts';

function declareFunction(p: Cursor, name: Token, { type, params }: Declarator, own: Attributes): Definition {
  if (p.lookUp(name.text)?.kind !== 'function') p.bind(name.text, { kind: 'function', overloads: [] }, name.at);
  const { overloads } = p.lookUp(name.text) as { overloads: Definition[] };
  const matches = (other: Definition) =>
    other.params.length === params!.length &&
    other.params.every((param, i) => isSameType(param.type, params![i]!.type));
  const spaces = (list: readonly Variable[]) => list.map(({ type }) => type.kind === 'pointer' && type.to.space).join();
  let definition = overloads.find(
    (other) => matches(other) && (!own.isOverloadable || spaces(other.params) === spaces(params!)),
  );
  if (definition ? !isSameType(definition.result, type) : overloads.length > 0 && !own.isOverloadable) {
    throw new Refusal(`${quote(name.text)} was declared before with other types`, name.at);
  }
  if (!definition) {
    definition = { name: name.text, at: name.at, result: type, params: params!, isKernel: false, returns: 0 };
    overloads.push(definition);
    p.definitions.push(definition);
  }
  definition.isKernel ||= own.isKernel === true;
  definition.groupSize ??= own.groupSize;
  return definition;
}

function defineFunction(p: Cursor, definition: Definition, params: readonly Variable[], name: Token): void {
  if (p.definition) throw new Refusal('a function cannot be defined inside another', name.at);
  if (definition.body) throw new Refusal(`${quote(name.text)} is defined twice`, name.at);
  if (definition.result.kind !== 'void') requireComplete(definition.result, 'the result', name.at);
  p.definition = definition;
  definition.params = params;
  definition.body = p.scoped(() => {
    for (const param of params) {
      requireComplete(param.type, `parameter ${quote(param.name)}`, param.at);
      if (param.name) p.bind(param.name, param, param.at);
    }
    return block(p);
  });
  p.definition = undefined;
}

function declareVariable(p: Cursor, { text: name, at }: Token, type: Type, own: Attributes): Variable {
  const isStatic = !p.definition || own.isStatic === true || own.isExtern === true || type.space === 'constant';
  const earlier = p.lookUpHere(name);
  // At file scope a declaration may come before the definition.
  const isKnown = isStatic && earlier?.kind === 'variable' && !earlier.initializer;
  const variable: Variable = isKnown ? earlier : { kind: 'variable', name, at, type, isStatic };
  if (!isKnown) p.bind(name, variable, at);
  if (p.accept('=')) Object.assign(variable, p.grammar.initializer(p, type));
  else if (!own.isExtern) requireComplete(type, quote(name), at);
  return variable;
}

function declaration(p: Cursor): Statement[] {
  const shared: Attributes = {};
  const base = specifiers(p, shared);
  const statements: Statement[] = [];
  if (p.accept(';')) return statements;
  do {
    const own = { ...shared };
    const declared = declarator(p, base, own);
    const { name, type, params } = declared;
    if (!name) throw p.expected('a name');
    if (params && own.isTypedef) throw new Refusal('OpenCL C has no function types', name.at);
    if (own.isTypedef) p.bind(name.text, { kind: 'type', type }, name.at);
    else if (!params) statements.push({ kind: 'declare', variable: declareVariable(p, name, type, own), at: name.at });
    else {
      const definition = declareFunction(p, name, declared, own);
      if (!p.is('{')) continue;
      defineFunction(p, definition, params, name);
      return statements;
    }
  } while (p.accept(','));
  p.expect(';');
  return statements;
}

/** A declaration or a statement. */
function item(p: Cursor): Statement[] {
  if (p.acceptPragma()) return [];
  // Attributes may stand before a loop as well as before a declaration.
  if (p.peek().text.startsWith('__attribute')) attributes(p, {});
  const { kind, text, at } = p.peek();
  if (startsType(p)) return declaration(p);
  if (kind === 'name' && p.peek(1).kind === 'name' && !KEYWORDS.has(text) && !p.lookUp(text)) {
    throw new Refusal(`${quote(text)} is not a type`, at);
  }
  return [statement(p)];
}

function block(p: Cursor): Statement[] {
  const open = p.expect('{');
  return p.scoped(() => {
    const items: Statement[][] = [];
    while (!p.accept('}')) {
      if (p.peek().kind === 'end') throw new Refusal('this `{` is never closed', open.at);
      items.push(item(p));
    }
    return items.flat();
  });
}

/** An expression, if there is one, and then `close`. */
function before(p: Cursor, close: string): Expression | undefined {
  const value = p.is(close) ? undefined : expression(p);
  p.expect(close);
  return value;
}

function condition(p: Cursor): Expression {
  p.expect('(');
  const value = expression(p);
  p.expect(')');
  return value;
}

function sections(p: Cursor): Section[] {
  const found: Section[] = [];
  const seen = new Set<bigint | undefined>();
  p.expect('{');
  while (!p.accept('}')) {
    const labels: (bigint | undefined)[] = [];
    while (p.is('case') || p.is('default')) {
      const { text, at } = p.next();
      const label = text === 'case' ? integer(p) : undefined;
      if (seen.has(label)) throw new Refusal('the `switch` already has this label', p.since(at));
      seen.add(label);
      labels.push(label);
      p.expect(':');
    }
    if (labels.length > 0 || found.length === 0) found.push({ labels, body: [] });
    for (const each of p.is('}') ? [] : item(p)) {
      // A later section sees the variable without having passed its declaration.
      if (each.kind === 'declare') each.variable.isAssigned = true;
      found.at(-1)!.body.push(each);
    }
  }
  return found;
}

type Rule = (p: Cursor, keyword: Token) => Statement;

const unsupported = (construct: string, { at }: Token): Statement => ({
  kind: 'expression',
  value: { kind: 'unsupported', construct, at },
  at,
});

const jump: Rule = (p, { text, at }) => {
  p.expect(';');
  return { kind: text as 'break' | 'continue', at };
};

const misplacedLabel: Rule = (_, { text, at }) => {
  throw new Refusal(`a \`${text}\` label that is not directly inside a \`switch\` is not supported`, at);
};

const assembly: Rule = (p, keyword) => {
  while (p.peek().kind === 'name') p.next();
  p.skipBrackets();
  return unsupported('inline assembly', keyword);
};

const KEYWORDS = new Map<string, Rule>(
  Object.entries({
    if: (p, { at }) => ({
      kind: 'if',
      test: condition(p),
      yes: statement(p),
      no: p.accept('else') ? statement(p) : undefined,
      at,
    }),
    while: (p, { at }) => ({
      kind: 'loop',
      test: condition(p),
      testsFirst: true,
      step: undefined,
      body: statement(p),
      at,
    }),
    do(p, { at }) {
      const body = statement(p);
      p.expect('while');
      const test = condition(p);
      p.expect(';');
      return { kind: 'loop', test, testsFirst: false, step: undefined, body, at };
    },
    for: (p, { at }) =>
      p.scoped(() => {
        p.expect('(');
        const start = startsType(p) ? declaration(p) : [expressionStatement(p)];
        const [test, step] = [before(p, ';'), before(p, ')')];
        return {
          kind: 'block',
          body: [...start, { kind: 'loop', test, testsFirst: true, step, body: statement(p), at }],
          at,
        };
      }),
    switch: (p, { at }) => ({ kind: 'switch', value: condition(p), sections: p.scoped(() => sections(p)), at }),
    return(p, { at }) {
      if (!p.definition) throw new Refusal('`return` is outside a function', at);
      p.definition.returns++;
      return { kind: 'return', value: before(p, ';'), at };
    },
    goto(p, keyword) {
      p.name();
      p.expect(';');
      return unsupported('`goto`', keyword);
    },
    else(_, { at }) {
      throw new Refusal('this `else` has no `if`', at);
    },
    ...{ break: jump, continue: jump, case: misplacedLabel, default: misplacedLabel },
    ...{ asm: assembly, __asm: assembly, __asm__: assembly },
  } satisfies Record<string, Rule>),
);

function expressionStatement(p: Cursor): Statement {
  const { at } = p.peek();
  const value = before(p, ';');
  return value ? { kind: 'expression', value, at } : { kind: 'block', body: [], at };
}

function statement(p: Cursor): Statement {
  return p.nested(() => {
    attributes(p, {});
    const { kind, text, at } = p.peek();
    const rule = KEYWORDS.get(text);
    if (rule) return rule(p, p.next());
    if (text === '{') return { kind: 'block', body: block(p), at };
    if (kind !== 'name' || p.peek(1).text !== ':') return expressionStatement(p);
    p.next();
    p.next();
    return statement(p);
  });
}

const GRAMMAR: Grammar = { expression, assignment, integer, initializer, block };

/** The functions of a file, in the order of their first declarations. */
export function parseFile(tokens: readonly Token[], evaluator: Evaluator): Definition[] {
  const p = new Cursor(tokens, GRAMMAR, evaluator);
  while (p.peek().kind !== 'end') if (!p.acceptPragma() && !p.accept(';')) declaration(p);
  return p.definitions;
}

/** The condition of an `#if`. */
export function parseCondition(tokens: readonly Token[], evaluator: Evaluator): boolean {
  const p = new Cursor(tokens, GRAMMAR, evaluator);
  const value = integer(p);
  if (p.peek().kind !== 'end') throw p.expected('the end of the condition');
  return value !== 0n;
}
