/** Replays what a `Recorder` captured: as graphs where the backend has them, else command by command. */
import { LaunchHeader, layOutArguments, ReportLayout, type ScalarType } from '@lockstep-gpu/compiler';
import { type Device, Recording, type ReplayOptions, type Variables, type VariableTypes } from './api.ts';
import { ArgumentPacker } from './arguments.ts';
import type { BackendGraph, ByteRange, GraphCommand } from './backend.ts';
import { isRecord, tagOf } from './describe.ts';
import { ArgumentError } from './errors.ts';
import type { GraphEntry, JournalEntry } from './journal.ts';
import { entryOf, type Queue } from './queue.ts';
import { type Binding, RecordedVariable, Recorder, type Step } from './recorder.ts';
import { MAX_RUN_SLOTS } from './report-ring.ts';
import type { Runtime } from './runtime.ts';
import { DeviceStream } from './stream.ts';

/** A shorter run is cheaper to enqueue one by one. */
const LEAST_GRAPH_STEPS = 4;

/** A run of steps as a graph on one queue. */
interface Graph {
  readonly kind: 'graph';
  readonly handle: BackendGraph;
  readonly entry: GraphEntry;
  /** A graph's words are fixed, so its launches report to slots of their own. */
  readonly slots: ByteRange | undefined;
  /** The launches that take variables, by their place among the graph's commands. */
  readonly bound: readonly { place: number; words: Uint32Array; bindings: readonly Binding[] }[];
}

const slotsOf = (step: Step): number => (step.kind === 'launch' ? (step.dispatch.reports?.slots ?? 0) : 0);

/** A write needs host memory, and a log needs the queue's own report buffer. */
const fitsGraph = (step: Step): boolean =>
  step.kind === 'launch' ? !step.dispatch.reports?.canLog : step.kind !== 'write' && step.kind !== 'failure';

function entryOfStep(step: Step): JournalEntry {
  if (step.kind === 'launch') return step.dispatch;
  return step.kind === 'failure' ? step.entry : entryOf(step);
}

/** Returns whether any word changed. */
function assign(words: Uint32Array, bindings: readonly Binding[], values: Uint32Array): boolean {
  let changed = false;
  for (const { word, variableWord } of bindings) {
    changed ||= words[word] !== values[variableWord];
    words[word] = values[variableWord]!;
  }
  return changed;
}

function buildGraph(runtime: Runtime, queue: Queue, steps: readonly Step[]): Graph {
  const byteLength = steps.reduce((sum, step) => sum + slotsOf(step), 0) * ReportLayout.slotWords * 4;
  const slots = byteLength
    ? { allocation: runtime.backend.allocate(byteLength), byteOffset: 0, byteLength }
    : undefined;
  const commands: GraphCommand[] = slots ? [{ kind: 'clear', target: slots }] : [];
  const bound: Graph['bound'][number][] = [];
  let slot = 0;
  for (const step of steps) {
    if (step.kind === 'clear' || step.kind === 'copy') commands.push(step);
    if (step.kind !== 'launch') continue;
    const { dispatch, groups, bindings } = step;
    const words = step.words.slice();
    words[LaunchHeader.reportSlot] = slot;
    slot += slotsOf(step);
    const buffers = dispatch.reports ? [...dispatch.buffers.slice(0, -1), slots!] : dispatch.buffers;
    if (bindings.length > 0) bound.push({ place: commands.length, words, bindings });
    commands.push({ kind: 'launch', program: dispatch.program, buffers, words, groups });
  }
  const entries = steps.map(entryOfStep);
  return {
    kind: 'graph',
    handle: queue.backend.createGraph!(commands),
    entry: { kind: 'graph', entries },
    slots,
    bound,
  };
}

function plan(runtime: Runtime, queue: Queue, steps: readonly Step[]): (Step | Graph)[] {
  const parts: (Step | Graph)[] = [];
  for (let start = 0; start < steps.length; ) {
    let end = start;
    for (let slots = 0; end < steps.length && fitsGraph(steps[end]!); end++) {
      slots += slotsOf(steps[end]!);
      if (slots > MAX_RUN_SLOTS) break;
    }
    const run = steps.slice(start, Math.max(end, start + 1));
    const commands = run.filter(({ kind }) => kind !== 'renew').length;
    if (commands >= LEAST_GRAPH_STEPS) parts.push(buildGraph(runtime, queue, run));
    else for (const step of run) parts.push(step);
    start += run.length;
  }
  return parts;
}

/** What a recording holds on the device. It is apart from the recording, so that it can be freed once that is collected. */
class Holdings {
  readonly runtime: Runtime;
  readonly recorder: Recorder;
  readonly #plans = new Map<Queue, (Step | Graph)[]>();

  constructor(runtime: Runtime, recorder: Recorder) {
    this.runtime = runtime;
    this.recorder = recorder;
  }

  free(): void {
    const { runtime } = this;
    if (runtime.health.isGone) return;
    for (const queue of this.#plans.keys()) this.#freePlan(queue);
    for (const block of this.recorder.blocks.keys()) runtime.pool.release(block);
  }

  planFor(queue: Queue): (Step | Graph)[] {
    const plans = this.#plans;
    if (!plans.has(queue)) {
      for (const other of plans.keys()) if (other.hasEnded) this.#freePlan(other);
      plans.set(queue, plan(this.runtime, queue, this.recorder.steps));
    }
    return plans.get(queue)!;
  }

  #freePlan(queue: Queue): void {
    for (const part of this.#plans.get(queue)!) {
      if (part.kind !== 'graph') continue;
      part.handle.free();
      if (part.slots) this.runtime.freeAfter(queue, part.slots);
    }
    this.#plans.delete(queue);
  }
}

const forgotten = new FinalizationRegistry<Holdings>((holdings) => holdings.free());

export class DeviceRecording<V extends VariableTypes> extends Recording<V> {
  readonly #runtime: Runtime;
  readonly #packer: ArgumentPacker;
  #holdings: Holdings | undefined;

  constructor(device: Device, runtime: Runtime, types: V, body: (variables: Variables<V>) => unknown) {
    super();
    if (!isRecord(types) || !Object.values(types).every((type) => (type as ScalarType)?.kind === 'scalar')) {
      throw new ArgumentError('record() takes its variables as scalar types by name, as in { step: f32 }');
    }
    this.#runtime = runtime;
    this.#packer = new ArgumentPacker({ name: 'replay', params: types }, device, 'replay()');
    const recorder = new Recorder(runtime.pool, runtime.queueFor('record()'));
    const { firstWord } = layOutArguments(types);
    const variables = Object.entries(types).map(([name, type]) => [
      name,
      new RecordedVariable(type, recorder, firstWord.get(name)!),
    ]);
    const holdings = new Holdings(runtime, recorder);
    try {
      if (tagOf(runtime.within(recorder, () => body(Object.fromEntries(variables)))) === 'Promise') {
        throw new ArgumentError('record() captures only what its function does at once, so that must not be async');
      }
      recorder.finish();
    } catch (error) {
      holdings.free();
      throw error;
    }
    this.#holdings = holdings;
    forgotten.register(this, holdings, this);
  }

  replay(values: Readonly<Record<string, unknown>> = {}, { stream }: ReplayOptions = {}): void {
    const runtime = this.#runtime;
    const queue = stream ? DeviceStream.queueOf(stream, runtime, 'replay()') : runtime.queueFor('replay()');
    if (!this.#holdings) throw new ArgumentError('replay(): the recording was disposed');
    this.#packer.pack(values);
    const { blocks, steps } = this.#holdings.recorder;
    const usesGraphs = queue.backend.createGraph && !runtime.profiler && !runtime.isDebugging;
    const parts = usesGraphs ? this.#holdings.planFor(queue) : steps;

    queue.announceLaunch();
    for (const [block, isWritten] of blocks) {
      if (block.debt) queue.touch(block.range, 'read');
      queue.order(block, isWritten);
    }
    let done = 0;
    try {
      for (; done < parts.length; done++) this.#run(queue, parts[done]!);
    } catch (error) {
      // The steps that were not reached must not leave their targets readable with an earlier replay's results.
      for (const part of parts.slice(done + 1)) {
        for (const entry of part.kind === 'graph' ? part.entry.entries : [entryOfStep(part)]) {
          queue.abandonTouched(entry, error);
        }
      }
      throw error;
    } finally {
      // The replay may have ended in a later batch than it began in.
      for (const [block, isWritten] of blocks) queue.order(block, isWritten);
      queue.settleIfDue();
    }
  }

  dispose(): void {
    forgotten.unregister(this);
    this.#holdings?.free();
    this.#holdings = undefined;
  }

  #run(queue: Queue, part: Step | Graph): void {
    const values = this.#packer.words;
    if (part.kind === 'graph') {
      const changed: number[] = [];
      for (const { place, words, bindings } of part.bound) if (assign(words, bindings, values)) changed.push(place);
      queue.launchGraph(part.handle, part.entry, changed, part.slots);
    } else if (part.kind === 'launch') {
      assign(part.words, part.bindings, values);
      queue.launchTouched(part.dispatch, part.words, part.groups);
    } else if (part.kind === 'failure') queue.abandonTouched(part.entry, part.error);
    else queue.transfer(part);
  }
}
