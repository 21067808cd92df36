import type { AnyNode } from 'acorn';
import { excerpt, KernelError, locationOf } from '../errors.ts';
import type { Features } from '../features.ts';
import { Builder } from '../ir/builder.ts';
import type { Dim3, Memory, Source, Span, Statement, Value } from '../ir/types.ts';
import type { CapturedFunction } from './capture.ts';
import { Refusal } from './refusal.ts';
import { Region } from './region.ts';
import type { Site } from './site.ts';
import type { Scope, Term } from './terms.ts';

export const LIMITS = {
  /** Iterations of one unrolled loop, and the length of an array made in a kernel. */
  unroll: 4096,
  /** Inlined calls and unrolled iterations in all. */
  expansions: 100_000,
  values: 1_000_000,
  callDepth: 64,
  /** Run-time branches and loops inside one another; WGSL allows little more. */
  nesting: 48,
  /** Elements of a captured array: as f64, they fill the 64 KiB of constant memory that GPUs have. */
  table: 8192,
} as const;

/** Where a `break`, `continue` or `return` goes. */
export interface Exit {
  readonly label: number;
  uses: number;
}

/** The parts of the front end that call one another, joined here so that their modules need not. */
interface Evaluator {
  call(cx: Reading, callee: Term, args: Term[]): Term;
  /** A name or a value from outside the kernel. */
  fromHost(cx: Reading, value: unknown, builtIn?: boolean): Term;
}

export interface ReadingOptions {
  readonly name: string;
  readonly firstId: number;
  readonly evaluator: Evaluator;
  readonly body: CapturedFunction;
  /** Absent in a routine, which has no threads and whose statements carry no positions. */
  readonly threads?: { readonly groupSize: Dim3; readonly subgroupSize: number; readonly features?: Features };
}

/** The state of one pass over a kernel's source. */
export class Reading {
  readonly options: ReadingOptions;
  readonly number: number;
  readonly builder: Builder;
  readonly memories: Memory[] = [];
  readonly sources: Source[] = [];
  /** Terms made from host values, and tables by their contents. */
  readonly cache = new Map<unknown, Term>();
  readonly callStack: AnyNode[] = [];

  /** Something was learnt that makes this reading's output void. */
  outdated = false;
  refusal: Refusal | undefined;
  span: Span | undefined;
  /** The name being declared, which an array made for it takes. */
  declaring: string | undefined;
  loopDepth = 0;
  region = new Region();

  #site: Site;
  #nesting = 0;
  #expansions = 0;
  readonly #sourceIndex = new Map<Source, number>();
  readonly #neverComplete = new WeakSet<Statement>();

  constructor(options: ReadingOptions, root: Site, number: number) {
    this.options = options;
    this.number = number;
    this.builder = new Builder(options.firstId);
    this.#site = root;
  }

  call(callee: Term, args: Term[]): Term {
    return this.options.evaluator.call(this, callee, args);
  }

  fromHost(value: unknown, builtIn?: boolean): Term {
    return this.options.evaluator.fromHost(this, value, builtIn);
  }

  /** Makes `node` the construct that statements and errors point at. */
  locate(node: AnyNode, { unit, builtIn }: Scope): void {
    if (builtIn) return;
    if (!this.#sourceIndex.has(unit.source)) this.#sourceIndex.set(unit.source, this.sources.push(unit.source) - 1);
    const source = this.#sourceIndex.get(unit.source)!;
    this.moveTo({ source, start: node.start - unit.shift, end: node.end - unit.shift });
  }

  moveTo(span: Span | undefined): void {
    this.span = span;
    if (this.options.threads) this.builder.at = span;
  }

  /** The source of the current construct, or of part of it, for a message. */
  text(start = this.span?.start ?? 0, end = this.span?.end ?? 0, source = this.span?.source): string {
    const text = source === undefined ? '' : this.sources[source]!.text.slice(start, Math.min(end, start + 200));
    const line = text.replace(/\s+/g, ' ');
    return line.length > 60 ? `${line.slice(0, 59)}…` : line;
  }

  /** A refusal of the current construct: `problem` completes a sentence that starts with its source. */
  refuse(problem: string, fix: string, span = this.span): Refusal {
    return new Refusal(`\`${this.text(span?.start, span?.end, span?.source)}\` ${problem}`, fix, span);
  }

  /** Notes a refusal and reads on, since a later assignment may widen a type and so cure it. */
  defer(refusal: Refusal): void {
    refusal.span ??= this.span;
    this.refusal ??= refusal;
  }

  attempt(read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.defer(error);
    }
  }

  toError({ cause, fix, span }: Refusal): KernelError {
    const location = locationOf(this.sources, span);
    return new KernelError(this.options.name, cause, { excerpt: excerpt(this.sources, span), location, fix });
  }

  /** The error for passing a limit of depth, which recursion on a run-time value always does. */
  tooDeep(problem: string, fix: string): KernelError {
    if (new Set(this.callStack).size >= this.callStack.length / 2) return this.toError(this.refuse(problem, fix));
    const loop = 'Write it as a loop, with gpu.local(type, length) as a stack if it needs one.';
    return this.toError(this.refuse('is recursive, and a kernel has no call stack', loop));
  }

  site(key: unknown): Site {
    return this.#site.next(key, this.number);
  }

  /** Reads one inlined call or unrolled iteration. */
  expand<T>(key: unknown, read: () => T): T {
    if (++this.#expansions > LIMITS.expansions || this.builder.nextId - this.options.firstId > LIMITS.values) {
      const limit = `${LIMITS.expansions} inlined calls and unrolled iterations, or ${LIMITS.values} values`;
      throw this.toError(this.refuse(`grows the kernel past the limit of ${limit}`, 'Use a plain `for` loop.'));
    }
    const outer = this.#site;
    this.#site = this.site(key);
    try {
      return this.#inRegion(read);
    } finally {
      this.#site = outer;
    }
  }

  #inRegion<T>(read: () => T, region = new Region(this.region)): T {
    const outer = this.region;
    this.region = region;
    try {
      return read();
    } finally {
      region.isClosed = true;
      this.region = outer;
    }
  }

  /** Whether control cannot get to the end of the block. */
  isDead(body: readonly Statement[] = this.builder.body): boolean {
    const last = body.at(-1);
    return last !== undefined && (last.kind === 'break' || last.kind === 'return' || this.#neverComplete.has(last));
  }

  /** Reads code that runs under a run-time condition, or repeatedly, into a block of its own. */
  nested(read: () => void): Statement[] {
    if (this.#nesting >= LIMITS.nesting) {
      const problem = `lies inside more than ${LIMITS.nesting} branches and loops`;
      throw this.tooDeep(problem, 'Flatten it: a `switch` or a table can replace a long `else if` chain.');
    }
    this.#nesting++;
    try {
      return this.builder.collect(() => this.#inRegion(read, new Region(this.region, true)));
    } finally {
      this.#nesting--;
    }
  }

  #emitCompound(statement: Statement, completes: boolean): void {
    this.builder.emit(statement);
    if (!completes) this.#neverComplete.add(this.builder.body.at(-1)!);
  }

  emitIf(condition: Value, consequent: Statement[], alternate: Statement[] = []): void {
    const completes = !this.isDead(consequent) || !this.isDead(alternate);
    this.#emitCompound({ kind: 'if', condition, consequent, alternate }, completes);
  }

  loop(read: (exit: Exit) => void): void {
    const span = this.span;
    const exit = { label: this.builder.id(), uses: 0 };
    this.loopDepth++;
    try {
      const body = this.nested(() => read(exit));
      this.moveTo(span);
      this.#emitCompound({ kind: 'loop', label: exit.label, body }, exit.uses > 0);
    } finally {
      this.loopDepth--;
    }
  }

  /** Reads code that may be left early. It becomes a block only if that happens at run time. */
  exitable(read: (exit: Exit) => void): void {
    const { body } = this.builder;
    const start = body.length;
    const exit = { label: this.builder.id(), uses: 0 };
    const region = new Region(this.region);
    this.#inRegion(() => read(exit), region);
    const last = body.at(-1);
    if (last?.kind === 'break' && last.label === exit.label) {
      body.pop();
      exit.uses--;
    }
    region.isRunTime = exit.uses > 0;
    if (exit.uses > 0) body.push({ kind: 'block', label: exit.label, body: body.splice(start) });
  }

  leave(exit: Exit): void {
    if (this.isDead()) return;
    exit.uses++;
    this.builder.break(exit.label);
  }
}
