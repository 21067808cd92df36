/** What a user waits for before any work: a page's download, `lockstep --help`, and a script's first result. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { median } from '@lockstep-gpu/benchmarks';
import { bundleForBrowsers } from './startup/bundle.ts';
import { markdownTable } from './table.ts';

const { values: flags } = parseArgs({
  options: { backend: { type: 'string', default: 'cuda' }, rounds: { type: 'string', default: '5' } },
});
const built = (path: string) => join(import.meta.dirname, '../dist', path);
const cache = mkdtempSync(join(tmpdir(), 'lockstep-bench-'));
const env = { ...process.env, NODE_OPTIONS: '', LOCKSTEP_CACHE: 'on', LOCKSTEP_CACHE_DIR: cache };

/** Runs the built packages in new processes. One more run comes first, to fill the caches. */
function runs(...args: string[]) {
  return Array.from({ length: Number(flags.rounds) + 1 }, () => {
    const start = performance.now();
    const output = execFileSync(process.execPath, args, { env, encoding: 'utf8' });
    return { output, whole: performance.now() - start };
  }).slice(1);
}

const milliseconds = (times: number[]) => `${median(times).toFixed(0)} ms`;
const wholeTime = (...args: string[]) => milliseconds(runs(...args).map(({ whole }) => whole));

try {
  const { bytes } = await bundleForBrowsers(built('startup/page.js'));
  const shares = runs(built('startup/script.js'), flags.backend).map(({ output }) => JSON.parse(output));
  const rows = [
    ['A page that runs one kernel on webgpu, gzipped', `${(bytes / 1000).toFixed(1)} kB`],
    ['`lockstep --help`', wholeTime(built('../../../packages/cli/dist/main.js'), '--help')],
    ['An empty Node program', wholeTime('--eval', '0')],
    [
      `One cached kernel on ${flags.backend}, beyond opening the driver`,
      milliseconds(shares.map(({ loading, opening, running }) => loading + opening + running)),
    ],
    ['Of which loading the packages', milliseconds(shares.map(({ loading }) => loading))],
    ['Then loading the library and a first, cached `sort`', milliseconds(shares.map(({ sorting }) => sorting))],
  ];
  console.log(markdownTable(['Start-up', 'Measured'], rows));
} finally {
  rmSync(cache, { recursive: true });
}
