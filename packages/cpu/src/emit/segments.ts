/**
 * Cuts a kernel at every point where a thread may have to stop: at collectives, to let the rest of its group catch up,
 * and in loops, to give the event loop a turn. What lies between the cuts stays structured, which V8 compiles well.
 */
import { type Body, bodiesOf, type IrKernel, isCollective, mapBodies, type Statement } from '@lockstep-gpu/compiler';

/** Code with one way in. It leaves by `return`, or by a `break` that names another segment's label. */
export interface Segment {
  readonly label: number;
  readonly body: Body;
  /** The collective that threads wait at before they enter. Its result is defined in this segment. */
  readonly after?: Statement;
}

/** The first segment is the entry. A loop that remains is first in its segment, so that it can be left and re-entered. */
export function splitIntoSegments(kernel: IrKernel, alsoCutAfter: (statement: Statement) => boolean): Segment[] {
  const segments: Segment[] = [];
  const pending: (() => Segment)[] = [];
  const exits = new Map<number, Statement>();
  let nextLabel = kernel.nextId;

  const cuts = new Set<Statement>();
  const findCuts = (body: Body): boolean => {
    let found = false;
    for (const statement of body) {
      const nested = bodiesOf(statement).map(findCuts).includes(true);
      if (nested || statement.kind === 'loop' || isCollective(statement) || alsoCutAfter(statement)) {
        cuts.add(statement);
        found = true;
      }
    }
    return found;
  };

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
    if (end < body.length) return [...taken, ...cut(body[end]!, () => take(body, end + 1, exit))];
    const last = taken.at(-1)?.kind;
    return last === 'break' || last === 'return' ? taken : [...taken, exit];
  };

  const cut = (statement: Statement, rest: () => Body): Body => {
    if (statement.kind === 'loop' && !statement.body.some((nested) => cuts.has(nested))) {
      return [jumpTo(() => [redirect(statement), ...rest()])];
    }
    const next = jumpTo(rest, isCollective(statement) ? statement : undefined);
    if (!('label' in statement && 'body' in statement)) {
      const mapped = mapBodies(statement, (body) => take(body, 0, next));
      return statement.kind === 'if' ? [mapped] : [mapped, next];
    }
    exits.set(statement.label, next);
    return statement.kind === 'loop'
      ? [jumpTo((head) => take(statement.body, 0, head))]
      : take(statement.body, 0, next);
  };

  findCuts(kernel.body);
  jumpTo(() => take(kernel.body, 0, { kind: 'return', values: [] }));
  for (const build of pending) segments.push(build());
  return segments;
}
