/** The generic ways to read and rewrite statements, so that a pass names only the kinds it cares about. */
import { Builder } from './builder.ts';
import type { Address, Atomic, Body, IrKernel, Load, Register, Statement, Store, Value } from './types.ts';

/** Whether the statement has an address. */
export const isAccess = (statement: Statement): statement is Load | Store | Atomic => 'address' in statement;

/** How many values an access moves. */
export const laneCountOf = (access: Load | Store | Atomic): number =>
  access.kind === 'atomic' ? 1 : (access.kind === 'load' ? access.results : access.values).length;

/** A register's id, or -1 for anything else, which no map of registers holds. */
export const idOf = (value: Value | undefined): number => (value?.kind === 'register' ? value.id : -1);

/** The statements that a function may hold. */
export const PURE_KINDS: readonly Statement['kind'][] = [
  'op',
  'declare',
  'get',
  'set',
  'load',
  'call',
  'if',
  'block',
  'loop',
  'break',
  'return',
];

const COLLECTIVES: ReadonlySet<Statement['kind']> = new Set([
  'barrier',
  'shuffle',
  'ballot',
  'broadcast',
  'mma',
  'spread',
  'matrixLoad',
  'tileProduct',
]);

/** Whether the whole group must reach the statement together. */
export const isCollective = ({ kind }: Statement): boolean => COLLECTIVES.has(kind);

/** The registers that a statement defines. */
export function resultsOf(statement: Statement): readonly Register[] {
  if ('results' in statement) return statement.results;
  return 'result' in statement && statement.result ? [statement.result] : [];
}

/** The bodies directly inside a statement. */
export function bodiesOf(statement: Statement): readonly Body[] {
  if (statement.kind === 'if') return [statement.consequent, statement.alternate];
  return 'body' in statement ? [statement.body] : [];
}

/** The statement with its nested blocks replaced. */
export function mapBodies(statement: Statement, map: (body: Body) => Body): Statement {
  if (statement.kind === 'if') {
    return { ...statement, consequent: map(statement.consequent), alternate: map(statement.alternate) };
  }
  return 'body' in statement ? { ...statement, body: map(statement.body) } : statement;
}

const mapAddress = (address: Address, map: (value: Value) => Value) => ({ ...address, index: map(address.index) });

function mapAccess<S extends Load | Store | Atomic>(access: S, map: (value: Value) => Value): S {
  return { ...access, address: mapAddress(access.address, map), guard: access.guard && map(access.guard) };
}

/** The statement with the values it reads replaced; nested blocks are left alone. */
export function mapOperands(s: Statement, map: (value: Value) => Value): Statement {
  const mapAll = (values: readonly Value[]) => values.map((value) => map(value));
  switch (s.kind) {
    case 'op':
    case 'call':
    case 'tileProduct':
      return { ...s, args: mapAll(s.args) };
    case 'declare':
    case 'set':
    case 'broadcast':
      return { ...s, value: map(s.value) };
    case 'load':
      return mapAccess(s, map);
    case 'store':
      return { ...mapAccess(s, map), values: mapAll(s.values) };
    case 'atomic':
      return { ...mapAccess(s, map), args: mapAll(s.args) };
    case 'shuffle':
      return { ...s, value: map(s.value), lane: map(s.lane) };
    case 'mma':
      return { ...s, left: mapAll(s.left), right: mapAll(s.right), sum: mapAll(s.sum) };
    case 'copy': {
      const [target, source] = [mapAddress(s.target, map), mapAddress(s.source, map)];
      return { ...s, target, source, reads: s.reads && map(s.reads) };
    }
    case 'matrixLoad':
      return { ...s, source: mapAddress(s.source, map) };
    case 'ballot':
    case 'if':
      return { ...s, condition: map(s.condition) };
    case 'check':
      return { ...s, condition: map(s.condition), message: { ...s.message, values: mapAll(s.message.values) } };
    case 'log':
      return { ...s, message: { ...s.message, values: mapAll(s.message.values) } };
    case 'spread':
    case 'return':
      return { ...s, values: mapAll(s.values) };
    default:
      return s;
  }
}

/** The values that the statement itself reads. */
export function operandsOf(statement: Statement): readonly Value[] {
  if (statement.kind === 'op') return statement.args;
  const operands: Value[] = [];
  mapOperands(statement, (value) => {
    operands.push(value);
    return value;
  });
  return operands;
}

/** Visits every statement in order, each before those nested in it. */
export function visit(body: Body, visitor: (statement: Statement) => void): void {
  for (const statement of body) {
    visitor(statement);
    for (const nested of bodiesOf(statement)) visit(nested, visitor);
  }
}

/** Whether any statement, at any depth, passes the test. */
export function contains(body: Body, test: (statement: Statement) => boolean): boolean {
  return body.some((statement) => test(statement) || bodiesOf(statement).some((nested) => contains(nested, test)));
}

/**
 * Returns undefined to keep the statement. Otherwise it has emitted a replacement through the builder, and returns the
 * values that stand for the statement's results (`[]` if there are none).
 */
export type Rewrite = (statement: Statement, builder: Builder) => readonly Value[] | undefined;

/** Rebuilds a kernel and its functions. `rule` sees each statement with its operands and nested blocks up to date. */
export function rewrite(kernel: IrKernel, rule: Rewrite): IrKernel {
  const builder = new Builder(kernel.nextId);
  const replacements = new Map<number, Value>();
  const current = (value: Value) => (value.kind === 'register' && replacements.get(value.id)) || value;
  const rewriteBody = (body: Body): Body =>
    builder.collect(() => {
      for (const original of body) {
        const statement = mapBodies(replacements.size ? mapOperands(original, current) : original, rewriteBody);
        builder.at = statement.at;
        const values = rule(statement, builder);
        if (!values) builder.emit(statement);
        else for (const [i, result] of resultsOf(statement).entries()) replacements.set(result.id, values[i]!);
      }
    });
  const functions = kernel.functions.map((callee) => ({ ...callee, body: rewriteBody(callee.body) }));
  const body = rewriteBody(kernel.body);
  return { ...kernel, functions, body, nextId: builder.nextId };
}
