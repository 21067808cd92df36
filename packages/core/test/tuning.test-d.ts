/** Checked by `tsc`, and never run. */
import { type Device, f32, kernel, output, tune } from '../src/index.ts';

declare const device: Device;
const tiled = kernel({
  name: 'tiled',
  params: { out: output(f32) },
  launchBox: { default: { nt: 64, rows: 4, staged: false } },
  body() {},
});
const args = { out: device.alloc(f32, 1) };

const { box } = await tune(device, tiled, args, ({ rows }) => ({ groups: rows, size: 1 }), {
  space: { nt: [32, 64], vt: [1, 2], staged: [false, true] },
  where: ({ nt, rows }) => nt > rows,
  check: async ({ out }) => (await out.read())[0] === 1,
});
box.rows satisfies number;
await tune(device, tiled, args, { items: 1 }, { space: [{ rows: 8 }] });
// @ts-expect-error: a value that the box lacks
await tune(device, tiled, args, { items: 1 }, { space: { columns: [1] } });
// @ts-expect-error: a value of another type
await tune(device, tiled, args, { items: 1 }, { space: { staged: [1] } });
