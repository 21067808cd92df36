/** Turns `check` and `log` into writes to the report buffer. */
import { excerpt, KernelError, locationOf } from '../errors.ts';
import { LaunchHeader } from '../ir/arguments.ts';
import { Builder } from '../ir/builder.ts';
import { formatLiteral } from '../ir/literal-text.ts';
import type { Address, Body, BufferMemory, Check, IrKernel, Log, Value } from '../ir/types.ts';
import { contains, isCollective, mapBodies, visit } from '../ir/walk.ts';
import { eliminateDeadCode } from '../optimize/index.ts';
import { batchChecks } from './batch-checks.ts';
import { Conjunctions } from './conjunction.ts';
import { findDependences, neededUniform } from './dependences.ts';
import { atomic, endThread, int, uint, wordAt } from './emit.ts';
import { ReportLayout, type ReportSite, type ReportTable, VALUES_START, wordsIn } from './report-buffer.ts';
import { watchLoops } from './watchdog.ts';

/** Threads that pass this test together overshoot it by far less than the room left in a u32. */
const MAX_DROPPED = 2 ** 31;

const slotOf = (b: Builder, memory: number): Address => ({
  memory,
  index: b.count(LaunchHeader.reportSlot),
  stride: ReportLayout.slotWords * 4,
  offset: 0,
});

class Reporter {
  readonly sites: ReportSite[] = [];
  slots = 1;
  readonly b: Builder;
  private readonly kernel: IrKernel;
  private readonly conjunctions: Conjunctions;
  private readonly memory: number;
  private readonly failureEndsThread: boolean;
  private readonly abandonable: ReadonlySet<number>;

  constructor(kernel: IrKernel, memory: number, failureEndsThread: boolean, abandonable: ReadonlySet<number>) {
    this.b = new Builder(kernel.nextId);
    this.kernel = kernel;
    this.conjunctions = new Conjunctions(kernel);
    this.memory = memory;
    this.failureEndsThread = failureEndsThread;
    this.abandonable = abandonable;
  }

  /** `exit` labels the loop that a thread leaves if it fails. */
  lower(body: Body, exit?: number): Body {
    return this.b.collect(() => {
      let batch: Check[] = [];
      for (const [i, s] of body.entries()) {
        this.b.at = s.at;
        const innerExit = exit ?? (s.kind === 'loop' && this.abandonable.has(s.label) ? s.label : undefined);
        if (s.kind === 'log') this.log(s);
        else if (s.kind !== 'check') this.b.emit(mapBodies(s, (nested) => this.lower(nested, innerExit)));
        else {
          batch.push(s);
          if (body[i + 1]?.kind === 'check') continue;
          this.test(batch, exit);
          batch = [];
        }
      }
    });
  }

  /** Enters the statement in the table, constants as text. Returns the words to record: its site, then its values. */
  private encode(s: Check | Log): Value[] {
    const parts = [s.message.parts[0]!];
    const values: Value[] = [];
    const formats: string[] = [];
    for (const [i, value] of s.message.values.entries()) {
      const after = s.message.parts[i + 1]!;
      const format = s.message.formats?.[i];
      if (value.kind === 'constant') parts.push(parts.pop()! + formatLiteral(value.value, value.type, format) + after);
      else {
        parts.push(after);
        values.push(value);
        if (format !== undefined) formats.push(format);
      }
    }
    const types = values.map(({ type }) => type);
    const line = excerpt(this.kernel.sources, s.at);
    const location = locationOf(this.kernel.sources, s.at);
    const needed = types.reduce((sum, type) => sum + wordsIn(type), 0);
    const { logRecordWords, slotWords, maxSlotsPerLaunch } = ReportLayout;
    const room = (s.kind === 'log' ? logRecordWords : slotWords * maxSlotsPerLaunch) - VALUES_START;
    if (needed > room) {
      const call = s.kind === 'log' ? 'gpu.log' : 'gpu.assert';
      throw new KernelError(this.kernel.name, `${call} takes at most ${room} run-time values, but is given ${needed}`, {
        excerpt: line,
        location,
        fix: 'Pass fewer, or spread them over several calls. A 64-bit value counts as two.',
      });
    }
    if (s.kind === 'check') this.slots = Math.max(this.slots, Math.ceil((VALUES_START + needed) / slotWords));
    this.sites.push({
      reason: s.kind === 'log' ? 'log' : s.reason,
      parts,
      types,
      excerpt: line,
      ...(location && { location }),
      ...(formats.length > 0 && { formats }),
    });
    return [uint(this.sites.length - 1), ...values.flatMap((value) => this.b.toWords(value))];
  }

  private write(record: Address, first: number, words: readonly Value[]): void {
    for (const [i, word] of words.entries()) {
      this.b.store({ ...record, offset: record.offset + 4 * (first + i) }, 'u32', [word]);
    }
  }

  /** One branch for the batch. Only a thread that takes it works out which check failed first. */
  private test(batch: readonly Check[], exit: number | undefined): void {
    const { b } = this;
    const conditions = batch.map(({ condition }) => condition);
    b.if(b.op('not', this.conjunctions.all(b, conditions)), () => {
      const slot = slotOf(b, this.memory);
      b.if(b.op('eq', atomic(b, 'exchange', slot, [uint(1)]), uint(0)), () => {
        const records = batch.map((check) => this.encode(check));
        const chosen: Value[] = [];
        for (let i = batch.length - 1; i >= 0; i--) {
          const holds = this.conjunctions.again(b, conditions[i]!);
          for (const [at, word] of records[i]!.entries()) {
            const later = chosen[at];
            chosen[at] = later ? b.op('select', holds, later, word) : word;
          }
        }
        this.write(slot, VALUES_START - 1, chosen);
      });
      const { stopBuffer } = this.kernel;
      if (stopBuffer !== undefined) atomic(b, 'max', wordAt(stopBuffer, int(0)), [uint(2 ** 32 - 1)]);
      if (this.failureEndsThread) endThread(b);
      else if (exit !== undefined) b.break(exit);
    });
  }

  /** A counter is read before it is raised, and left alone once past its limit, so neither can wrap. */
  private log(s: Log): void {
    const { b, memory } = this;
    const isBelow = (counter: Address, limit: number) => b.op('lt', atomic(b, 'load', counter, []), uint(limit));
    const cursor = wordAt(memory, int(ReportLayout.logCursor));
    const dropped = wordAt(memory, int(ReportLayout.logDropped));
    const hadRoom = isBelow(cursor, ReportLayout.logCapacity);
    const position = atomic(b, 'add', cursor, [uint(1)], hadRoom);
    b.if(
      b.op('and', hadRoom, b.op('lt', position, uint(ReportLayout.logCapacity))),
      () => {
        const index = b.bitcast(position, 'i32');
        const record = { memory, index, stride: ReportLayout.logRecordWords * 4, offset: ReportLayout.logRecords * 4 };
        this.write(record, 0, [b.argument(LaunchHeader.reportSlot, 'u32'), ...this.encode(s)]);
      },
      () => atomic(b, 'add', dropped, [uint(1)], isBelow(dropped, MAX_DROPPED)),
    );
  }
}

/** The labels of the loops that a thread can leave by itself, because no collective depends on them. */
function loopsOfSingleThreads(kernel: IrKernel): Set<number> {
  const graph = findDependences(kernel);
  const uniform = neededUniform(graph);
  const collective = new Set<number>();
  visit(kernel.body, (s) => s.kind === 'loop' && contains(s.body, isCollective) && collective.add(s.label));
  return new Set(
    [...graph.loops].flatMap(([label, loop]) => (uniform.has(loop) || collective.has(label) ? [] : label)),
  );
}

export function lowerReports(kernel: IrKernel): { kernel: IrKernel; reports?: ReportTable } {
  const canFail = contains(kernel.body, (s) => s.kind === 'check');
  const canLog = contains(kernel.body, (s) => s.kind === 'log');
  if (!canFail && !canLog) return { kernel };

  const id = kernel.nextId;
  const buffer: BufferMemory = { id, name: 'reports', space: 'buffer', writable: true, elementSize: 4, align: 16 };
  let prepared: IrKernel = { ...kernel, memories: [...kernel.memories, buffer], nextId: id + 1 };
  const failureEndsThread = !contains(kernel.body, isCollective);
  const abandonable = canFail && kernel.stopBuffer !== undefined ? loopsOfSingleThreads(kernel) : new Set<number>();
  if (canFail && !failureEndsThread && kernel.stopBuffer === undefined) {
    prepared = watchLoops(prepared, (b) => b.op('ne', atomic(b, 'load', slotOf(b, id), []), uint(0)));
  }
  if (canFail) prepared = batchChecks(prepared, failureEndsThread, abandonable);

  const reporter = new Reporter(prepared, id, failureEndsThread, abandonable);
  const body = reporter.lower(prepared.body);
  return {
    // The compares that were made again must go now, or the optimiser would share them with the failure paths.
    kernel: eliminateDeadCode({ ...prepared, body, nextId: reporter.b.nextId }),
    reports: { kernel: kernel.name, sites: reporter.sites, canFail, canLog, slots: reporter.slots },
  };
}
