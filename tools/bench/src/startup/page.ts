/** The least page that runs a kernel. */
import { f32, kernel, openDevice, output } from '@lockstep-gpu/core';
import { webgpu } from '@lockstep-gpu/webgpu';

const count = kernel({
  name: 'count',
  params: { out: output(f32) },
  body({ out }, gpu) {
    out[gpu.globalId.x] = gpu.globalId.x;
  },
});

const device = await openDevice(webgpu);
const out = device.alloc(f32, 3);
device.launch(count, { out }, { threads: 3 });
console.log(await out.read());
