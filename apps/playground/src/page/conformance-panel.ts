/** Runs the conformance suite on the visitor's GPU, and tallies the results by family. */
import type { Result } from '@lockstep-gpu/conformance';
import { problemOf } from '../problem.ts';
import type { Conformance } from '../workers/conformance.ts';
import { byId, create, download } from './dom.ts';
import { Supervised } from './supervised.ts';

const worker = new Supervised<Conformance>('conformance.js');
const status = byId('suite-status');
const progress = byId<HTMLProgressElement>('suite-progress');
let results: Result[] = [];
let isRunning = false;

const familyOf = (address: string) => address.split('/')[0]!;

function tally(): string {
  const count = (wanted: Result['status']) => results.filter((result) => result.status === wanted).length;
  return `${count('pass')} passed, ${count('fail')} failed, ${count('skip')} skipped`;
}

/** Gives a function that counts one more result in the family's tile. */
function addFamily(name: string, total: number): (result: Result) => void {
  const count = create('span', 'count', `0 / ${total}`);
  const tile = create('li', '', create('span', '', name), count);
  byId('families').append(tile);
  let [seen, passed] = [0, 0];
  return ({ status }) => {
    seen++;
    if (status === 'pass') passed++;
    count.textContent = `${passed} / ${total}`;
    tile.style.setProperty('--share', `${(100 * seen) / total}%`);
    if (status === 'fail') tile.classList.add('fail');
  };
}

function explain({ case: address, status, reason }: Result): void {
  const verdict = create('strong', '', status === 'fail' ? 'Failed ' : 'Skipped ');
  const item = create('li', status, verdict, create('code', '', address), create('pre', '', reason));
  const list = byId('reasons');
  list.insertBefore(item, status === 'fail' ? list.querySelector('.skip') : null);
}

async function runSuite(): Promise<string> {
  const filter = byId<HTMLInputElement>('filter').value.replace(/\s/g, '');
  const isThorough = byId<HTMLInputElement>('thorough').checked;
  status.textContent = 'Loading the suite…';
  await worker.ensureReady();
  const addresses = await worker.call((api) => api.select(filter, isThorough));
  if (addresses.length === 0) return `No case matches “${filter}”.`;

  const families = addresses.map(familyOf);
  const counters = new Map(
    [...new Set(families)].map((name) => [name, addFamily(name, families.filter((other) => other === name).length)]),
  );
  for (const [index, address] of addresses.entries()) {
    status.textContent = `${index + 1} of ${addresses.length}: ${address}`;
    const result = await worker.call((api) => api.run(index));
    results.push(result);
    counters.get(familyOf(address))!(result);
    if (result.status !== 'pass') explain(result);
    progress.value = results.length / addresses.length;
  }
  return `Finished: ${tally()}.`;
}

function setRunning(running: boolean): void {
  isRunning = running;
  byId('suite-run').textContent = running ? 'Stop the suite' : 'Run the suite';
  byId<HTMLButtonElement>('suite-save').disabled = running || results.length === 0;
}

export function connectConformancePanel(): void {
  byId('suite').addEventListener('submit', async (event) => {
    event.preventDefault();
    if (isRunning) return worker.end();
    results = [];
    progress.value = 0;
    for (const id of ['families', 'reasons']) byId(id).replaceChildren();
    setRunning(true);
    status.textContent = await runSuite().catch((error) => {
      const { name, message } = problemOf(error);
      return name === 'AbortError' ? `Stopped: ${tally()}.` : `${name}: ${message}`;
    });
    // Ending the worker frees its device.
    worker.end();
    setRunning(false);
  });
  byId('suite-save').addEventListener('click', () =>
    download('conformance.json', new Blob([JSON.stringify({ results }, null, 2)])),
  );
}
