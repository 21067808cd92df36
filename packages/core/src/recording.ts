/** Replays what a `Recorder` captured: as graphs where the backend has them, else command by command. */
import { layOutArguments, type ScalarType } from '@lockstep-gpu/compiler';
import { type Device, Recording, type ReplayOptions, type Variables, type VariableTypes } from './api.ts';
import { ArgumentPacker } from './arguments.ts';
import { isRecord, tagOf } from './describe.ts';
import { ArgumentError } from './errors.ts';
import { entryOfStep, type Graph, planGraphs } from './graph-plan.ts';
import type { Queue } from './queue.ts';
import { type Binding, RecordedVariable, Recorder, type Step } from './recorder.ts';
import type { Runtime } from './runtime.ts';
import { DeviceStream } from './stream.ts';

/** Returns whether any word changed. */
function assign(words: Uint32Array, bindings: readonly Binding[], values: Uint32Array): boolean {
  let changed = false;
  for (const { word, variableWord } of bindings) {
    changed ||= words[word] !== values[variableWord];
    words[word] = values[variableWord]!;
  }
  return changed;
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
      plans.set(queue, planGraphs(this.runtime.pool, queue, this.recorder.steps));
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
    const { blocks, steps, hasReports } = this.#holdings.recorder;
    const usesGraphs = queue.backend.createGraph && !runtime.profiler && !runtime.isDebugging;

    queue.announceLaunch();
    for (const [block, isWritten] of blocks) {
      if (block.debt) queue.touch(block.range, 'read');
      queue.order(block, isWritten);
    }
    let parts: readonly (Step | Graph)[] = steps;
    let done = -1;
    try {
      if (hasReports) queue.readyReports();
      if (usesGraphs) parts = this.#holdings.planFor(queue);
      for (done = 0; done < parts.length; done++) this.#run(queue, parts[done]!);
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
