/** A process that prepares some rows on one backend, says so, and times them when it is told to. */
import { once } from 'node:events';
import { openDevice } from '@lockstep-gpu/core';
import { backendNamed } from '../backends.ts';
import { prepareRows } from './trial.ts';

const [backend, ...rows] = process.argv.slice(2);
const device = await openDevice(backendNamed(backend!));
const time = await prepareRows(device, rows, (message) => {
  console.error(message);
  process.exitCode = 1;
});
process.send!('prepared');
await once(process, 'message');
const measurements = [];
for await (const measurement of time()) measurements.push(measurement);
await device.close();
process.send!(measurements, () => process.disconnect());
