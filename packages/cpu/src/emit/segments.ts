/**
 * Cuts a kernel at its collectives, where a thread must let the rest of its group catch up, and wherever a stretch would
 * be too long for V8 to optimise. What lies between the cuts stays structured.
 */
import { type Body, bodiesOf, type IrKernel, isCollective, mapBodies, type Statement } from '@lockstep-gpu/compiler';
import { paddedBytes } from './storage.ts';

/** Code with one way in. It leaves by `return`, or by a `break` that names another segment's label. */
export interface Segment {
  readonly label: number;
  readonly body: Body;
  /** The collective that threads wait at before they enter. Its result is defined in this segment. */
  readonly after?: Statement;
}

/** In statements. V8 leaves a function of over 60 kB of bytecode unoptimised, and is slow to optimise one near that. */
const LONGEST_SEGMENT = 500;
/** Once a kernel is cut, each thread needs its own local memory. Past this many bytes, only a collective is worth that. */
const MOST_LOCAL_BYTES = 4096;

/** The statements that a cut follows or lies in. */
function findCuts(kernel: IrKernel, mustCutAfter: (statement: Statement) => boolean): Set<Statement> {
  const localBytes = kernel.memories.reduce((sum, each) => sum + (each.space === 'local' ? paddedBytes(each) : 0), 0);
  const longest = localBytes > MOST_LOCAL_BYTES ? Number.POSITIVE_INFINITY : LONGEST_SEGMENT;
  const cuts = new Set<Statement>();
  /** Gives the length of the body, or NaN if it is cut. */
  const search = (body: Body): number => {
    let [length, isCut] = [0, false];
    for (const statement of body) {
      length += bodiesOf(statement).reduce((sum, nested) => sum + search(nested), weightOf(statement));
      const endsHere = statement.kind === 'break' || statement.kind === 'return';
      if (endsHere || (length <= longest && !mustCutAfter(statement))) continue;
      cuts.add(statement);
      [length, isCut] = [0, true];
    }
    return isCut ? Number.NaN : length;
  };
  search(kernel.body);
  return cuts;
}

/** Accesses and fused multiply-adds print as several times the code of other statements. */
function weightOf(statement: Statement): number {
  if (statement.kind === 'load') return 2 * statement.results.length;
  if (statement.kind === 'store') return 2 * statement.values.length;
  return statement.kind === 'op' && statement.op === 'fma' ? 4 : 1;
}

/** The first segment is the entry. */
export function splitIntoSegments(kernel: IrKernel, alsoCutAfter: (statement: Statement) => boolean): Segment[] {
  const segments: Segment[] = [];
  const pending: (() => Segment)[] = [];
  const exits = new Map<number, Statement>();
  const cuts = findCuts(kernel, (statement) => isCollective(statement) || alsoCutAfter(statement));
  let nextLabel = kernel.nextId;

  const jumpTo = (build: (self: Statement) => Body, after?: Statement): Statement => {
    const jump = { kind: 'break', label: nextLabel++ } as const;
    pending.push(() => ({ label: jump.label, body: build(jump), after }));
    return jump;
  };

  const redirect = (statement: Statement): Statement =>
    statement.kind === 'break'
      ? (exits.get(statement.label) ?? statement)
      : mapBodies(statement, (body) => body.map(redirect));

  /** The statements from `start` up to the next cut. `exit` leads on from the end of `body`. */
  const take = (body: Body, start: number, exit: Statement): Body => {
    let end = start;
    while (end < body.length && !cuts.has(body[end]!)) end++;
    const taken = body.slice(start, end).map(redirect);
    if (end < body.length)
      return [...taken, ...cut(body[end]!, () => take(body, end + 1, exit), end + 1 === body.length && exit)];
    const last = taken.at(-1)?.kind;
    return last === 'break' || last === 'return' ? taken : [...taken, exit];
  };

  /** `direct` leads on, if nothing follows the statement in its body. */
  const cut = (statement: Statement, rest: () => Body, direct: Statement | false): Body => {
    const next = isCollective(statement) ? jumpTo(rest, statement) : direct || jumpTo(rest);
    if (!bodiesOf(statement).some((body) => body.some((nested) => cuts.has(nested))))
      return [redirect(statement), next];
    if (!('label' in statement && 'body' in statement)) return [mapBodies(statement, (body) => take(body, 0, next))];
    exits.set(statement.label, next);
    return statement.kind === 'loop'
      ? [jumpTo((head) => take(statement.body, 0, head))]
      : take(statement.body, 0, next);
  };

  jumpTo(() => take(kernel.body, 0, { kind: 'return', values: [] }));
  for (const build of pending) segments.push(build());
  return segments;
}
