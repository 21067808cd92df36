import type { Benchmark } from '@lockstep-gpu/benchmarks';

export interface Row {
  readonly benchmark: Benchmark;
  /** Milliseconds by backend, or why there is no time. */
  readonly times: Readonly<Record<string, number | string>>;
  readonly peer?: readonly [name: string, milliseconds: number] | undefined;
}

function formatTime({ flops }: Benchmark, milliseconds: number | string): string {
  if (typeof milliseconds === 'string') return milliseconds;
  const time = `${Number(milliseconds.toPrecision(4))} ms`;
  return flops ? `${time}, ${(flops / milliseconds / 1e9).toPrecision(3)} TFLOP/s` : time;
}

export function markdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** `ceiling` is the row of a plain copy, whose best rate gives the floor of work that memory bounds. */
export function formatTable(rows: readonly Row[], backends: readonly string[], ceiling: Row): string {
  const copies = [...Object.values(ceiling.times), ceiling.peer?.[1]].filter((time) => typeof time === 'number');
  const bytesPerMs = ceiling.benchmark.bytes! / Math.min(...copies);
  const lines = rows.map(({ benchmark, times, peer }) => [
    benchmark.name,
    ...backends.map((backend) => formatTime(benchmark, times[backend]!)),
    peer ? `${peer[0]} ${formatTime(benchmark, peer[1])}` : '',
    benchmark.bytes ? formatTime(benchmark, benchmark.bytes / bytesPerMs) : '',
  ]);
  return markdownTable(['Work', ...backends, 'Peer', 'At copy speed'], lines);
}
