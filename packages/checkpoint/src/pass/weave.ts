/**
 * Weaves stopping and resuming into structured code. Yield points are numbered in the order of the text: the back edge
 * of each loop that yields, and the vote after each region. Resuming skips ahead to one, under conditions on its
 * number, and restores the variables just before the loop, so an innermost loop holds nothing of it.
 *
 * The group's points and each region's are numbered apart. The group's number is the same in all its threads, and so
 * is every restored value that a collective depends on: the result passes the uniformity rule, and WGSL's.
 */
import {
  type Body,
  constant,
  idOf,
  type Labelled,
  resultsOf,
  type Statement,
  type Value,
  type Variable,
  visit,
} from '@lockstep-gpu/compiler';
import { atomic, broadcast, int, uint, wordAt } from '@lockstep-gpu/compiler/passes';
import type { JobBuilder } from './context.ts';
import { columnsFor, type Frame, GROUP_POINT, THREAD_POINT } from './frame.ts';
import type { Live, Liveness } from './liveness.ts';
import type { Meter } from './meter.ts';
import type { Meters } from './strips.ts';

export interface Plan {
  yields(s: Statement): boolean;
  /** The labels of the loops that yield, of those among them that run strips, and of the regions. */
  readonly loops: ReadonlyMap<number, unknown>;
  readonly strips: ReadonlySet<number>;
  readonly regions: ReadonlySet<number>;
  readonly recomputed: ReadonlySet<number>;
  readonly live: Liveness;
  /** The variables that must come back the same in every thread. */
  readonly liveUniform: Liveness;
  restateFacts(variable: Variable, restored: Value): Value;
  readonly meters: Meters;
  readonly frame: Frame;
  /** A shared word, at first 0, that any thread sets to stop the group. */
  readonly votes: number;
}

/** The group's level, or one region. */
interface Level {
  /** The point being skipped to; 0 while running. */
  readonly resume: Variable;
  /** The number of the latest point. */
  points: number;
  readonly meter: Meter;
  /** What a stop at the head of this loop keeps, and from which column. */
  keptAt(label: number): Kept;
  leave(point: number): void;
}

interface Kept {
  readonly column: number;
  readonly variables: readonly Variable[];
  readonly uniform?: Live | undefined;
}

class Weaver {
  readonly #b: JobBuilder;
  readonly #plan: Plan;
  readonly #restoredUniform: ReadonlySet<number>;

  constructor(b: JobBuilder, plan: Plan) {
    this.#b = b;
    this.#plan = plan;
    const everLive = ({ atHead, after }: Liveness) =>
      [...atHead.values(), ...after.values()].flatMap((live) => [...live.keys()]);
    const saved = new Set(everLive(plan.live));
    this.#restoredUniform = new Set(everLive(plan.liveUniform).filter((id) => saved.has(id)));
  }

  body(body: Body, level: Level): void {
    const b = this.#b;
    const last = body.findLastIndex(this.#plan.yields);
    let skipped: Statement[] = [];
    for (const [i, s] of body.entries()) {
      if (i > last) b.emit(s);
      else if (!this.#plan.yields(s)) skipped.push(s);
      else {
        const read = skipped.at(-1);
        const readsCondition = s.kind === 'if' && read?.kind === 'get' && read.result.id === idOf(s.condition);
        this.#skipWhenResuming(readsCondition ? skipped.slice(0, -1) : skipped, level);
        if (readsCondition) b.emit(read);
        skipped = [];
        const woven = b.collect(() => this.#enter(s, level));
        if (i === last) b.emitAll(woven);
        else b.if(this.#resumesBy(level), () => b.emitAll(woven));
      }
    }
  }

  /** Whether the thread is running, or on its way to a point that has been numbered by now. */
  #resumesBy(level: Level): Value {
    return this.#b.op('le', this.#b.get(level.resume), int(level.points));
  }

  #isAt(point: number, level: Level): Value {
    return this.#b.op('eq', this.#b.get(level.resume), int(point));
  }

  #skipWhenResuming(statements: Body, level: Level): void {
    const b = this.#b;
    const skipped: Statement[] = [];
    for (const s of statements) {
      if (this.#plan.recomputed.has(idOf(resultsOf(s)[0]))) b.emit(s);
      else if (s.kind !== 'declare') skipped.push(s);
      else {
        b.emit({ ...s, value: constant(s.variable.type, 0) });
        skipped.push({ ...s, kind: 'set' });
      }
    }
    // A variable may differ between threads until this code assigns it. It is restored later, but no proof shows that.
    const forget = () =>
      visit(skipped, (s) => {
        if (s.kind === 'set' && this.#restoredUniform.has(s.variable.id))
          b.set(s.variable, constant(s.variable.type, 0));
      });
    if (skipped.length > 0) b.if(this.#isAt(0, level), () => b.emitAll(skipped), forget);
  }

  #enter(s: Statement, level: Level): void {
    const b = this.#b;
    const weave = (body: Body) => b.collect(() => this.body(body, level));
    if (s.kind === 'if') {
      const consequent = weave(s.consequent);
      const condition = b.op('select', this.#isAt(0, level), s.condition, this.#resumesBy(level));
      b.emit({ ...s, condition, consequent, alternate: weave(s.alternate) });
    } else if (s.kind === 'loop' && this.#plan.loops.has(s.label)) this.#loop(s, level);
    else if (s.kind === 'block' && this.#plan.regions.has(s.label)) this.#region(s, level);
    else if ('body' in s) b.emit({ ...s, body: weave(s.body) });
  }

  #restore({ column, variables, uniform }: Kept): void {
    const b = this.#b;
    for (const [i, loaded] of this.#plan.frame.load(column, variables).entries()) {
      const variable = variables[i]!;
      b.set(variable, this.#plan.restateFacts(variable, uniform?.has(variable.id) ? broadcast(b, loaded) : loaded));
    }
  }

  #save({ column, variables }: Kept): void {
    this.#plan.frame.save(column, variables);
  }

  /** Numbers a point, and emits the arrival at it. */
  #arrive(level: Level, restore: () => void): number {
    const point = ++level.points;
    this.#b.if(this.#isAt(point, level), () => {
      restore();
      this.#b.set(level.resume, int(0));
    });
    return point;
  }

  #loop(loop: Labelled, level: Level): void {
    const b = this.#b;
    const kept = level.keptAt(loop.label);
    const point = this.#arrive(level, () => this.#restore(kept));
    const look = () =>
      b.if(level.meter.look(), () => {
        this.#save(kept);
        level.leave(point);
      });
    const body = b.collect(() => {
      this.body(loop.body, level);
      if (this.#plan.strips.has(loop.label)) look();
      else b.if(level.meter.isDue(), look);
    });
    b.emit({ ...loop, body });
  }

  /** What the region leaves alone is saved once, after the vote. What it changes, a thread saves where it stops. */
  #region(region: Labelled, group: Level): void {
    const b = this.#b;
    const { frame, live, liveUniform, loops, meters } = this.#plan;
    const changed = new Set<number>();
    const atEnd = live.after.get(region.label)!;
    const everLive = new Map(atEnd);
    visit(region.body, (s) => {
      if (s.kind === 'set' || s.kind === 'declare') changed.add(s.variable.id);
      if (s.kind !== 'loop' || !loops.has(s.label)) return;
      for (const [id, variable] of live.atHead.get(s.label)!) everLive.set(id, variable);
    });
    const unchanged = [...everLive.values()].filter(({ id }) => !changed.has(id));
    const common = { column: frame.free, variables: unchanged, uniform: liveUniform.after.get(region.label) };
    const own = (variables: Live): Kept => ({
      column: frame.free + columnsFor(unchanged),
      variables: [...variables.values()].filter(({ id }) => changed.has(id)),
    });

    const [resume, stoppedAt] = [b.declare(int(0)), b.declare(int(0))];
    const point = this.#arrive(group, () => {
      this.#restore(common);
      b.set(resume, frame.load(THREAD_POINT, [resume])[0]!);
    });
    const level: Level = {
      resume,
      points: 0,
      meter: meters.thread,
      keptAt: (label) => own(live.atHead.get(label)!),
      leave(threadPoint) {
        b.set(stoppedAt, int(threadPoint));
        b.break(region.label);
      },
    };
    const body = b.collect(() => this.body(region.body, level));
    b.if(this.#resumesBy(level), () => b.emit({ ...region, body }));
    const end = this.#arrive(level, () => this.#restore(own(atEnd)));

    b.if(this.#vote(b.op('ne', b.get(stoppedAt), int(0))), () => {
      b.if(b.op('eq', b.get(stoppedAt), int(0)), () => {
        this.#save(own(atEnd));
        b.set(stoppedAt, int(end));
      });
      frame.save(THREAD_POINT, [stoppedAt]);
      this.#save(common);
      group.leave(point);
    });
  }

  /** Whether any thread has stopped, or wants to: one whose loops all ended within a strip has not looked yet. */
  #vote(hasStopped: Value): Value {
    const b = this.#b;
    const meter = this.#plan.meters.thread;
    const votes = wordAt(this.#plan.votes, int(0));
    b.if(b.op('or', hasStopped, meter.isDue()), () => {
      atomic(b, 'or', votes, [uint(1)], b.op('or', hasStopped, meter.look()));
    });
    b.barrier();
    return b.op('ne', broadcast(b, atomic(b, 'load', votes, [])), uint(0));
  }
}

/** Emits `body`, which starts from the point in `resume`, and falls through only when the group has stopped. */
export function weave(b: JobBuilder, body: Body, resume: Variable, plan: Plan): void {
  const { frame, live, liveUniform, meters } = plan;
  b.labelled('block', (stopped) =>
    new Weaver(b, plan).body(body, {
      resume,
      points: 0,
      meter: meters.group,
      keptAt: (label) => ({
        column: frame.free,
        variables: [...live.atHead.get(label)!.values()],
        uniform: liveUniform.atHead.get(label),
      }),
      leave(point) {
        frame.store(GROUP_POINT, [int(point)]);
        b.break(stopped);
      },
    }),
  );
}
