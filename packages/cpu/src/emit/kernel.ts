/**
 * A kernel as the body of a function that takes the runtime and a group's scratch arrays, and returns a function for each
 * segment. That takes the threads which have come to the segment through it, one after another. V8 optimises small
 * functions much sooner than large ones, and treats the arrays that they close over as constants.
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
import { Resumption } from './resumption.ts';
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
  /** What `group.views` and `scratch` must hold. */
  readonly bufferViews: readonly View[];
  readonly scratchViews: readonly View[];
  readonly frameSlots: number;
  /** How many threads of a group are under way at once, each with its own frame and local memory. */
  readonly copies: number;
  /** For each place to resume, the collective that threads wait at there. */
  readonly waitsAt: readonly (Statement | undefined)[];
  /** For each place to resume, the fuel that the group burns there, besides that for loops. */
  readonly costs: readonly number[];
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
  /** For a segment's label, its number. */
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
    this.#jumps = new Map(this.#segments.map(({ label }, i) => [label, ENTRY + i]));
    visit(kernel.body, (s) => {
      if (s.kind === 'builtin') this.#fixed.set(s.result.id, `${s.name}${s.axis}`);
      if (s.kind !== 'argument') return;
      this.#fixed.set(s.result.id, argumentName(s));
      this.#arguments.set(argumentName(s), printOperation('bitcast', [`words[${s.word}]`], 'i32', s.result.type));
    });
  }

  emit(): EmittedKernel {
    const threads = threadsIn(this.#kernel.groupSize);
    const functions = this.#kernel.functions.flatMap((callee) => this.#function(callee));
    const usages = this.#segments.map(({ body, after }) => new Usage(body, after));
    const kept = new Set(usages.flatMap(({ inputs }) => inputs.map(({ id }) => id)));
    const bodies = this.#segments.map((segment, i) => this.#oneThread(segment, usages[i]!, kept));
    const views = [...this.#storage.views.values()];
    const bufferViews = views.filter(({ of }) => of !== 'frames' && of.space === 'buffer');
    const scratchViews = views.filter(({ of }) => of === 'frames' || of.space === 'shared' || of.space === 'local');
    const lines = [
      `'use strict';`,
      `const { ${Object.keys(runtime).join(', ')} } = runtime;`,
      `const [resumeAt, exchange, ${scratchViews.map(({ name }) => name).join(', ')}] = scratch;`,
      ...views.flatMap(constantTable),
      ...functions,
      ...bodies.flatMap((body, i) => this.#everyThread(ENTRY + i, body, bufferViews)),
      `return [undefined, ${bodies.map((_, i) => `segment${ENTRY + i}`).join(', ')}];`,
    ];
    return {
      source: indent(lines),
      bufferViews,
      scratchViews,
      frameSlots: this.#storage.slotCount,
      copies: bodies.length > 1 ? threads : 1,
      waitsAt: [undefined, ...this.#segments.map(({ after }) => after)],
      costs: [0, ...this.#segments.map(({ body }) => this.#cost(body) * threads)],
      sites: this.#sites,
    };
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

  /** A segment's function, which gives the fuel that is left. It returns early if its loops use that up. */
  #everyThread(number: number, body: readonly string[], bufferViews: readonly View[]): string[] {
    const [width, height, depth] = this.#kernel.groupSize;
    const threads = width * height * depth;
    const isAlone = this.#segments.length === 1;
    const copy = isAlone ? '0' : 'thread';
    const names = new Set(body.join(' ').match(/\b(?!v\d)[a-z]\w+/g));
    const burnsFuel = names.has('fuel');
    const needed = (values: Iterable<readonly [string, string]>) =>
      [...values].flatMap(([name, value]) => (names.has(name) ? `const ${name} = ${value};` : []));
    const forGroup = { groupId0: 'group.x', groupId1: 'group.y', groupId2: 'group.z', watcher: 'group.watcher' };
    const forThread = {
      localId0: width === threads ? 'thread' : `thread % ${width}`,
      localId1: height === 1 ? '0' : `(thread / ${width} | 0) % ${height}`,
      localId2: depth === 1 ? '0' : `thread / ${width * height} | 0`,
      copy,
      frame: `${copy} * ${this.#storage.slotCount}`,
      frame2: `${copy} * ${2 * this.#storage.slotCount}`,
    };
    return [
      `function segment${number}(group, fuel) {`,
      `const { views, words } = group, sent = group.sent, received = ${threads} - sent;`,
      ...needed(Object.entries(forGroup)),
      ...needed(bufferViews.map(({ name }, i) => [name, `views[${i}]`])),
      ...needed(this.#arguments),
      TEMPORARIES,
      ...(names.has('resume') ? ['let resume = group.resume | 0;', 'group.resume = 0;'] : []),
      `for (let thread = ${burnsFuel ? 'group.thread' : 0}, last = ${FINISHED}; thread < ${threads}; thread++) {`,
      ...(burnsFuel ? ['if (fuel < 0) { group.thread = thread; return fuel; }'] : []),
      ...(isAlone || number === ENTRY ? [] : [`if (resumeAt[thread] !== ${number}) continue;`]),
      ...needed(Object.entries(forThread)),
      `let next = ${FINISHED};`,
      ...body,
      ...(isAlone ? [] : ['resumeAt[thread] = next;', 'if (next !== last) group.reach(last = next);']),
      '}',
      `group.thread = ${threads};`,
      'return fuel;',
      '}',
    ];
  }

  /** Works on JavaScript locals, between fetching its inputs from the thread's frame and putting back what changed. */
  #oneThread({ body, after }: Segment, usage: Usage, kept: ReadonlySet<number>): string[] {
    const fetch = (value: Register | Variable) =>
      this.#fixed.get(value.id) ?? `${this.#storage.slot(value)}${value.type === 'bool' ? ' !== 0' : ''}`;
    const save = (value: Register | Variable) =>
      this.#fixed.has(value.id)
        ? ''
        : `${this.#storage.slot(value)} = v${value.id}${value.type === 'bool' ? ' ? 1 : 0' : ''};`;
    const keep = (value: Register | Variable) => (kept.has(value.id) ? save(value) : '');
    const resumption = new Resumption(body);
    const jump = (next: number) => `next = ${next}; break segment;`;
    const { watch, holdAtAtomics } = this.#options;
    const around: Surroundings = {
      resumption,
      leave: (label) => (this.#jumps.has(label) ? jump(this.#jumps.get(label)!) : `break l${label};`),
      finish: () => jump(FINISHED),
      afterDefining: keep,
      afterIteration: (loop) =>
        `if ((fuel -= ${this.#cost(loop.body)}) < 0) { resume = ${resumption.loopsIn(loop)!.first}; break segment; }`,
      beforeAccess: (access, index) =>
        watch ? `watcher.access(${this.#sites.push(access) - 1}, thread, ${index});` : '',
      onCopies: (s) => (watch ? `watcher.${s.kind}(thread${s.kind === 'waitCopies' ? `, ${s.pending}` : ''});` : ''),
      afterAtomic: () => (holdAtAtomics ? 'if (watcher.holding) fuel = -1;' : ''),
    };
    const carried = [...resumption.carried.values()];
    const state = [...carried, ...usage.assigned.values()];
    const whenResuming = (lines: () => string[]) =>
      resumption.hasLoops ? ['if (resume !== 0) {', ...lines(), '}'] : [];
    return [
      ...usage.inputs.map((value) => `let v${value.id} = ${fetch(value)};`),
      ...usage.declarations,
      ...carried.map(({ id, type }) => `let v${id} = ${zeroOf(type)};`),
      ...whenResuming(() => state.map((value) => `v${value.id} = ${fetch(value)};`)),
      'segment: {',
      ...this.#printer.print(body, around, after),
      '}',
      ...whenResuming(() => [...state.map(save), 'group.thread = thread; group.resume = resume; return fuel;']),
      ...[...usage.assigned.values()].map(keep),
    ].filter(Boolean);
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
