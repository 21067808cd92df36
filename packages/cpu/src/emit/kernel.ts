/**
 * A kernel as the body of a function that takes the runtime and returns `run(group, fuel)`. That takes the threads of
 * a group, one after another, to their next collective or their end, and returns early once it has used up its fuel.
 */
import {
  type Body,
  type IrFunction,
  type IrKernel,
  isCollective,
  operandsOf,
  type Register,
  resultsOf,
  type Statement,
  threadsIn,
  type Variable,
  visit,
} from '@lockstep-gpu/compiler';
import * as runtime from '../runtime.ts';
import { printOperation, TEMPORARIES } from './operations.ts';
import { type Segment, splitIntoSegments } from './segments.ts';
import { type Access, argumentName, print, StatementPrinter, type Surroundings, zeroOf } from './statements.ts';
import { ARRAY_TYPES, Storage, type View } from './storage.ts';

/** Where a thread resumes: segments are numbered from `ENTRY`. */
export const FINISHED = 0;
export const ENTRY = 1;

export interface EmitOptions {
  readonly subgroupSize: number;
  /** Call `group.watcher.access` before each access. */
  readonly watch: boolean;
  /** Return after an atomic if `group.watcher.holding` is set. */
  readonly holdAtAtomics: boolean;
}

export interface EmittedKernel {
  readonly source: string;
  /** What `group.views` must hold. */
  readonly views: readonly View[];
  readonly frameSlots: number;
  /** How many threads of a group are under way at once, each with its own frame and local memory. */
  readonly copies: number;
  /** For each place to resume, the collective that threads wait at there. */
  readonly waitsAt: readonly (Statement | undefined)[];
  /** The watched accesses, by the number that the watcher is given. */
  readonly sites: readonly Access[];
}

/** What one stretch of code does with registers and variables. */
class Usage {
  readonly defined = new Set<number>();
  readonly used = new Map<number, Register | Variable>();
  readonly assigned = new Map<number, Variable>();

  constructor(body: Body, after?: Statement) {
    if (after?.kind === 'shuffle' && after.lane.kind === 'register') this.used.set(after.lane.id, after.lane);
    for (const result of after ? resultsOf(after) : []) this.defined.add(result.id);
    visit(body, (s) => {
      for (const value of s.kind === 'shuffle' ? [s.value] : operandsOf(s)) {
        if (value.kind === 'register') this.used.set(value.id, value);
      }
      if (!isCollective(s)) for (const result of resultsOf(s)) this.defined.add(result.id);
      if ('variable' in s) this.used.set(s.variable.id, s.variable);
      if (s.kind === 'declare') this.defined.add(s.variable.id);
      if (s.kind === 'declare' || s.kind === 'set') this.assigned.set(s.variable.id, s.variable);
    });
  }

  get inputs(): (Register | Variable)[] {
    return [...this.used.values()].filter(({ id }) => !this.defined.has(id));
  }

  get declarations(): string[] {
    const own = [...this.assigned.values()].filter(({ id }) => this.defined.has(id));
    return own.map(({ id, type }) => `let v${id} = ${zeroOf(type)};`);
  }
}

class KernelEmitter {
  readonly #kernel: IrKernel;
  readonly #options: EmitOptions;
  readonly #storage: Storage;
  readonly #printer: StatementPrinter;
  readonly #segments: readonly Segment[];
  readonly #sites: Access[] = [];
  readonly #functionCosts = new Map<string, number>();
  /** For a segment's label, the `next` that leads there: its number, complemented if the thread must wait first. */
  readonly #jumps: Map<number, number>;
  /** Registers that are the same wherever a thread reads them, and so need no slot. */
  readonly #fixed = new Map<number, string>();
  readonly #arguments = new Map<string, string>();

  constructor(kernel: IrKernel, options: EmitOptions) {
    this.#kernel = kernel;
    this.#options = options;
    this.#storage = new Storage(kernel);
    this.#printer = new StatementPrinter(kernel, this.#storage, options.subgroupSize);
    this.#segments = splitIntoSegments(kernel, ({ kind }) => options.holdAtAtomics && kind === 'atomic');
    this.#jumps = new Map(this.#segments.map(({ label, after }, i) => [label, after ? ~(ENTRY + i) : ENTRY + i]));
    visit(kernel.body, (s) => {
      if (s.kind === 'builtin') this.#fixed.set(s.result.id, `${s.name}${s.axis}`);
      if (s.kind !== 'argument') return;
      this.#fixed.set(s.result.id, argumentName(s));
      this.#arguments.set(argumentName(s), printOperation('bitcast', [`words[${s.word}]`], 'i32', s.result.type));
    });
  }

  emit(): EmittedKernel {
    const threads = threadsIn(this.#kernel.groupSize);
    const copies = this.#segments.some(({ after }) => after) ? threads : 1;
    const functions = this.#kernel.functions.flatMap((callee) => this.#function(callee));
    const loop = this.#threadLoop(threads, copies);
    const allViews = [...this.#storage.views.values()];
    const views = allViews.filter(({ of }) => of === 'frames' || of.space !== 'constant');
    const lines = [
      `'use strict';`,
      `const { ${Object.keys(runtime).join(', ')} } = runtime;`,
      ...allViews.flatMap(constantTable),
      ...functions,
      'return function run(group, fuel) {',
      'const { views, words, resumeAt, exchange, sent, watcher, x: groupId0, y: groupId1, z: groupId2 } = group;',
      `const received = ${threads} - sent;`,
      ...views.map(({ name }, i) => `const ${name} = views[${i}];`),
      ...[...this.#arguments].map(([name, value]) => `const ${name} = ${value};`),
      TEMPORARIES,
      ...loop,
      `group.thread = ${threads};`,
      'return fuel;',
      '};',
    ];
    const waitsAt = [undefined, ...this.#segments.map(({ after }) => after)];
    return { source: indent(lines), views, frameSlots: this.#storage.slotCount, copies, waitsAt, sites: this.#sites };
  }

  /** Fuel is counted in statements, whether or not they are reached. */
  #cost(body: Body): number {
    let cost = 1;
    visit(body, (s) => {
      cost += s.kind === 'call' ? this.#functionCosts.get(s.callee)! : 1;
    });
    return Math.min(cost, 2 ** 18);
  }

  #function({ name, params, body }: IrFunction): string[] {
    this.#functionCosts.set(name, this.#cost(body));
    return [
      `const f_${name} = (${params.map(print).join(', ')}) => {`,
      TEMPORARIES,
      ...new Usage(body).declarations,
      ...this.#printer.print(body, {
        leave: (label) => `break l${label};`,
        finish: (values) => `return ${values.length === 1 ? values[0] : `[${values.join(', ')}]`};`,
      }),
      '};',
    ];
  }

  #threadLoop(threads: number, copies: number): string[] {
    const usages = this.#segments.map(({ body, after }) => new Usage(body, after));
    const kept = new Set(usages.flatMap(({ inputs }) => inputs.map(({ id }) => id)));
    const bodies = this.#segments.map((segment, i) => this.#segment(segment, ENTRY + i, usages[i]!, kept));
    const costs = this.#segments.map(({ body }) => this.#cost(body));
    const [width, height, depth] = this.#kernel.groupSize;
    const head = [
      `for (let thread = group.thread; thread < ${threads}; thread++) {`,
      `const localId0 = ${width === threads ? 'thread' : `thread % ${width}`};`,
      `const localId1 = ${height === 1 ? 0 : `(thread / ${width} | 0) % ${height}`};`,
      `const localId2 = ${depth === 1 ? 0 : `thread / ${width * height} | 0`};`,
      `const copy = ${copies > 1 ? 'thread' : 0}, frame = copy * ${this.#storage.slotCount}, frame2 = frame * 2;`,
    ];
    if (bodies.length === 1) return [...head, 'let next = 0;', ...bodies[0]!, '}', `fuel -= ${costs[0]! * threads};`];
    return [
      ...head,
      'let next = resumeAt[thread];',
      `if (next === ${FINISHED}) continue;`,
      'do {',
      'if (fuel < 0) { resumeAt[thread] = next; group.thread = thread; return fuel; }',
      'switch (next) {',
      ...bodies.flatMap((body, i) => [`case ${ENTRY + i}: {`, `fuel -= ${costs[i]};`, ...body, 'break;', '}']),
      '}',
      '} while (next > 0);',
      'resumeAt[thread] = ~next;',
      `if (next !== ${~FINISHED}) group.waiting = true;`,
      '}',
    ];
  }

  /** Works on JavaScript locals, between fetching its inputs from the thread's frame and putting back what changed. */
  #segment({ body, after }: Segment, number: number, usage: Usage, kept: ReadonlySet<number>): string[] {
    const fetch = (value: Register | Variable) =>
      this.#fixed.get(value.id) ?? `${this.#storage.slot(value)}${value.type === 'bool' ? ' !== 0' : ''}`;
    const keep = (value: Register | Variable) =>
      kept.has(value.id) && !this.#fixed.has(value.id)
        ? `${this.#storage.slot(value)} = v${value.id}${value.type === 'bool' ? ' ? 1 : 0' : ''};`
        : '';
    const jump = (next: number) => `next = ${next}; break segment;`;
    const { watch, holdAtAtomics } = this.#options;
    const around: Surroundings = {
      leave: (label) => (this.#jumps.has(label) ? jump(this.#jumps.get(label)!) : `break l${label};`),
      finish: () => jump(~FINISHED),
      afterDefining: keep,
      afterIteration: (loop) => `if ((fuel -= ${this.#cost(loop)}) < 0) { ${jump(number)} }`,
      beforeAccess: (access, index) =>
        watch ? `watcher.access(${this.#sites.push(access) - 1}, thread, ${index});` : '',
      onCopies: (s) => (watch ? `watcher.${s.kind}(thread${s.kind === 'waitCopies' ? `, ${s.pending}` : ''});` : ''),
      afterAtomic: () => (holdAtAtomics ? 'if (watcher.holding) fuel = -1;' : ''),
    };
    return [
      ...usage.inputs.map((value) => `let v${value.id} = ${fetch(value)};`),
      ...usage.declarations,
      'segment: {',
      ...this.#printer.print(body, around, after),
      '}',
      ...[...usage.assigned.values()].map(keep).filter(Boolean),
    ];
  }
}

function constantTable({ name, of, type }: View): string[] {
  if (of === 'frames' || of.space !== 'constant') return [];
  const words = of.words.length % 2 ? [...of.words, 0] : of.words;
  return [`const ${name} = new ${ARRAY_TYPES[type].name}(new Int32Array([${words.join(', ')}]).buffer);`];
}

/** Past this depth lines move no further right, which keeps the text linear in the kernel's size. */
const MAX_INDENT = 24;

function indent(lines: readonly string[]): string {
  let depth = 0;
  const indented = lines.map((line) => {
    if (line.startsWith('}')) depth--;
    return '  '.repeat(Math.min(line.endsWith('{') ? depth++ : depth, MAX_INDENT)) + line;
  });
  return `${indented.join('\n')}\n`;
}

export const emitKernel = (kernel: IrKernel, options: EmitOptions): EmittedKernel =>
  new KernelEmitter(kernel, options).emit();
