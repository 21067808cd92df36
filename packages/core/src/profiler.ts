/** Times commands on the device's own clock. */
import type { Dim3 } from '@lockstep-gpu/compiler';
import type { BackendQueue, TimeSpan } from './backend.ts';

type Subject =
  | { readonly kind: 'launch'; readonly name: string; readonly groups: Dim3 }
  | { readonly kind: 'transfer'; readonly name: string; readonly bytes: number };

/** One command. Times are in milliseconds, from the start of the profile's first command. */
export type ProfiledCommand = Subject & { readonly stream: string; readonly start: number; readonly duration: number };

/** The commands of one kernel, or of one kind of transfer. Times are in milliseconds. */
export interface ProfileRow {
  readonly kind: Subject['kind'];
  readonly name: string;
  readonly calls: number;
  readonly total: number;
  readonly mean: number;
  readonly min: number;
  readonly max: number;
}

function rowsOf(commands: readonly ProfiledCommand[]): ProfileRow[] {
  const rows = new Map<string, ProfileRow>();
  for (const { kind, name, duration } of commands) {
    const key = `${kind} ${name}`;
    const row = rows.get(key) ?? { calls: 0, total: 0, min: duration, max: duration };
    const [calls, total] = [row.calls + 1, row.total + duration];
    const [min, max] = [Math.min(row.min, duration), Math.max(row.max, duration)];
    rows.set(key, { kind, name, calls, total, mean: total / calls, min, max });
  }
  return [...rows.values()].sort((a, b) => b.total - a.total);
}

/** The times of the commands that `device.profile` saw. */
export class Profile {
  /** In the order of the calls. Those that never ran are left out. */
  readonly commands: readonly ProfiledCommand[];
  /** The largest total first. */
  readonly rows: readonly ProfileRow[];
  readonly #device: string;

  constructor(device: string, commands: readonly ProfiledCommand[]) {
    this.commands = commands;
    this.rows = rowsOf(commands);
    this.#device = device;
  }

  /** The rows as text, a line for each kernel and each kind of transfer. */
  table(): string {
    const all = this.rows.reduce((sum, { total }) => sum + total, 0);
    const lines = this.rows.map(({ kind, name, calls, total, mean, min, max }) => [
      kind === 'launch' ? name : `(${name})`,
      String(calls),
      total.toFixed(3),
      `${((100 * total) / (all || 1)).toFixed(1)}%`,
      ...[mean, min, max].map((milliseconds) => (milliseconds * 1000).toFixed(1)),
    ]);
    lines.unshift(['kernel', 'calls', 'total ms', 'share', 'mean µs', 'min µs', 'max µs']);
    const widths = lines[0]!.map((_, column) => Math.max(...lines.map((line) => line[column]!.length)));
    const pad = (cell: string, column: number) => (column ? cell.padStart(widths[column]!) : cell.padEnd(widths[0]!));
    return lines.map((line) => line.map(pad).join('  ')).join('\n');
  }

  /** JSON in the Trace Event format, which Perfetto opens. Each stream has a track. */
  trace(): string {
    const streams = [...new Set(this.commands.map(({ stream }) => stream))];
    const label = (name: string, tid: number, text: string) => ({ ph: 'M', pid: 1, tid, name, args: { name: text } });
    const slices = this.commands.map(({ kind, name, stream, start, duration, ...args }) => {
      const tid = streams.indexOf(stream) + 1;
      return { ph: 'X', pid: 1, tid, cat: kind, name, ts: start * 1000, dur: duration * 1000, args };
    });
    const tracks = streams.map((stream, i) => label('thread_name', i + 1, stream));
    return JSON.stringify({ traceEvents: [label('process_name', 0, this.#device), ...tracks, ...slices] });
  }
}

export class Profiler {
  readonly #timed: { subject: Subject; stream: string; span: TimeSpan }[] = [];
  readonly #labels = new Map<object, string>();
  readonly #taken = new Set<string>();

  time(queue: { readonly name: string; readonly backend: BackendQueue }, subject: Subject, enqueue: () => void): void {
    const span = { start: Number.NaN, end: Number.NaN };
    this.#timed.push({ subject, stream: this.#labels.get(queue) ?? this.#label(queue), span });
    queue.backend.time!(span, enqueue);
  }

  /** For once every command has finished. */
  profile(device: string): Profile {
    const timed = this.#timed.filter(({ span }) => span.end >= span.start);
    const origin = timed.reduce((least, { span }) => Math.min(least, span.start), Number.POSITIVE_INFINITY);
    const commands = timed.map(({ subject, stream, span: { start, end } }) => ({
      ...subject,
      stream,
      start: start - origin,
      duration: end - start,
    }));
    return new Profile(device, commands);
  }

  /** Streams that share a name need a track each, since the slices of one track must not overlap. */
  #label(queue: { readonly name: string }): string {
    let label = queue.name;
    for (let n = 2; this.#taken.has(label); n++) label = `${queue.name} (${n})`;
    this.#taken.add(label);
    this.#labels.set(queue, label);
    return label;
  }
}
