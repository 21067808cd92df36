/** Gathers a recording's steps into graphs, as far as they fit one. */
import { LaunchHeader, ReportLayout } from '@lockstep-gpu/compiler';
import type { BackendGraph, ByteRange, GraphCommand } from './backend.ts';
import type { GraphEntry, JournalEntry } from './journal.ts';
import type { Pool } from './pool.ts';
import { entryOf, type Queue } from './queue.ts';
import type { Binding, Step } from './recorder.ts';
import { MAX_RUN_SLOTS } from './report-ring.ts';

/** A shorter run is cheaper to enqueue one by one. */
const LEAST_GRAPH_STEPS = 4;

/** A run of steps as a graph on one queue. */
export interface Graph {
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

export function entryOfStep(step: Step): JournalEntry {
  if (step.kind === 'launch') return step.dispatch;
  return step.kind === 'failure' ? step.entry : entryOf(step);
}

function buildGraph(pool: Pool, queue: Queue, steps: readonly Step[]): Graph {
  const byteLength = steps.reduce((sum, step) => sum + slotsOf(step), 0) * ReportLayout.slotWords * 4;
  const slots = byteLength ? pool.allocateApart(byteLength) : undefined;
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

export function planGraphs(pool: Pool, queue: Queue, steps: readonly Step[]): (Step | Graph)[] {
  const parts: (Step | Graph)[] = [];
  for (let start = 0; start < steps.length; ) {
    let end = start;
    for (let slots = 0; end < steps.length && fitsGraph(steps[end]!); end++) {
      slots += slotsOf(steps[end]!);
      if (slots > MAX_RUN_SLOTS) break;
    }
    const run = steps.slice(start, Math.max(end, start + 1));
    const commands = run.filter(({ kind }) => kind !== 'renew').length;
    if (commands >= LEAST_GRAPH_STEPS) parts.push(buildGraph(pool, queue, run));
    else for (const step of run) parts.push(step);
    start += run.length;
  }
  return parts;
}
