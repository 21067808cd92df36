import type { Body, GetVariable, Variable } from '@lockstep-gpu/compiler';

/** By variable id. */
export type Live = ReadonlyMap<number, Variable>;

export interface Liveness {
  /** By label: the variables whose values may be read after the start of a loop's pass. */
  readonly atHead: ReadonlyMap<number, Live>;
  /** By label: those that may be read after a block or loop. */
  readonly after: ReadonlyMap<number, Live>;
}

const NONE: Live = new Map();

/** Only the reads that `counts` accepts keep a variable live. */
export function findLiveVariables(body: Body, counts: (read: GetVariable) => boolean): Liveness {
  const atHead = new Map<number, Live>();
  const after = new Map<number, Live>();
  let grew = true;

  const before = (statements: Body, atEnd: Live): Live => {
    let live = new Map(atEnd);
    for (const s of statements.toReversed()) {
      if (s.kind === 'get' && counts(s)) live.set(s.variable.id, s.variable);
      else if (s.kind === 'set' || s.kind === 'declare') live.delete(s.variable.id);
      else if (s.kind === 'return') live = new Map();
      else if (s.kind === 'break') live = new Map(after.get(s.label));
      else if (s.kind === 'if') live = new Map([...before(s.consequent, live), ...before(s.alternate, live)]);
      else if (s.kind === 'block' || s.kind === 'loop') {
        after.set(s.label, live);
        const known = atHead.get(s.label) ?? NONE;
        const entering = before(s.body, s.kind === 'loop' ? known : live);
        grew ||= s.kind === 'loop' && entering.size > known.size;
        atHead.set(s.label, entering);
        live = new Map(entering);
      }
    }
    return live;
  };

  while (grew) {
    grew = false;
    before(body, NONE);
  }
  return { atHead, after };
}
