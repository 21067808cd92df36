import { type DeviceInfo, supportOf } from '@lockstep-gpu/core';
import { type BackendName, DEFAULT_BACKENDS } from '../backends.ts';
import { Child } from '../child.ts';
import { OPEN_SECONDS } from '../pool.ts';
import { indent, messageOf, paint, printJson } from '../terminal.ts';

interface Listing {
  readonly backend: BackendName;
  readonly devices: readonly DeviceInfo[];
  /** Why there are none. */
  readonly reason?: string;
}

async function list(backend: BackendName): Promise<Listing> {
  const child = new Child();
  try {
    return { backend, devices: await child.call(OPEN_SECONDS, 'devices', { name: backend }) };
  } catch (error) {
    return { backend, devices: [], reason: messageOf(error) };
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
  const facts = [[type, architecture, memory, driver].filter(Boolean).join(', ')];
  if (emulated.length > 0) facts.push(`emulates ${emulated.join(', ')}`);
  return `${index}  ${name}\n${indent(paint('dim', facts.join('\n')), 3)}`;
}

export async function devices(options: { json?: boolean }): Promise<void> {
  const backends = await Promise.all(DEFAULT_BACKENDS.map(list));
  if (options.json) return printJson({ backends });
  for (const { backend, devices, reason } of backends) {
    const body = reason ? `${paint('yellow', 'not available')}: ${reason}` : devices.map(describe).join('\n');
    console.log(`${paint('bold', backend)}\n${indent(body, 2)}`);
  }
}
