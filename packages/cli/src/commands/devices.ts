import { type DeviceInfo, supportOf } from '@lockstep-gpu/core';
import { type BackendName, DEFAULT_BACKENDS } from '../backends.ts';
import { Child, OPEN_SECONDS } from '../child.ts';
import { diagnose } from '../diagnosis.ts';
import { table } from '../table.ts';
import { ExitCode, indent, messageOf, paint, print, printable, printJson } from '../terminal.ts';

interface Listing {
  readonly backend: BackendName;
  readonly devices: readonly DeviceInfo[];
  /** Why there are none, in the backend's words. */
  readonly reason?: string;
  readonly problem?: string;
  readonly fixes?: readonly { readonly when: string; readonly action: string }[];
}

async function list(backend: BackendName): Promise<Listing> {
  const child = new Child();
  try {
    return { backend, devices: await child.call(OPEN_SECONDS, 'devices', { name: backend }) };
  } catch (error) {
    const reason = messageOf(error);
    // Only Dawn's own warnings tell a missing loader from a missing driver.
    const { problem, fixes } = diagnose(backend, `${reason}\n${printable(await child.lastWords())}`) ?? {};
    return { backend, devices: [], reason, problem, fixes: fixes?.map(([when, action]) => ({ when, action })) };
  } finally {
    child.stop();
  }
}

function describe(device: DeviceInfo): string {
  const { index, name, type, architecture, memoryBytes, driver } = device;
  const memory = memoryBytes && `${(memoryBytes / 2 ** 30).toFixed(1)} GiB`;
  const emulated = Object.entries(supportOf(device)).flatMap(([feature, level]) =>
    level === 'native' ? [] : [feature],
  );
  const facts = [[type, architecture, memory, driver !== 'none' && driver].filter(Boolean).join(', ')];
  if (emulated.length > 0) facts.push(`emulates ${emulated.join(', ')}`);
  return `${index}  ${name}\n${indent(paint('dim', facts.join('\n')), 3)}`;
}

function explain({ reason, problem = reason, fixes = [] }: Listing): string {
  const steps = table(fixes.map(({ when, action }) => [`${when}:`, action]));
  return [`${paint('yellow', 'not available')}: ${problem}`, steps && indent(steps, 2)].filter(Boolean).join('\n');
}

interface Options {
  readonly backend?: readonly BackendName[];
  readonly json?: boolean;
}

export async function devices(options: Options): Promise<void> {
  const backends: Listing[] = [];
  for (const pending of (options.backend ?? DEFAULT_BACKENDS).map(list)) {
    const listing = await pending;
    backends.push(listing);
    if (listing.reason && options.backend) process.exitCode = ExitCode.failure;
    const body = listing.reason ? explain(listing) : listing.devices.map(describe).join('\n');
    if (!options.json) print(`${paint('bold', listing.backend)}\n${indent(body, 2)}`);
  }
  if (options.json) printJson({ backends });
}
