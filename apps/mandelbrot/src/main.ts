import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { f32, i32, kernel, openDevice, output, u8, vec2, vec4 } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import { PNG } from 'pngjs';

const mandelbrot = kernel({
  name: 'mandelbrot',
  params: { pixels: output(vec4(u8)), size: vec2(i32), centre: vec2(f32), span: f32, limit: i32 },
  body({ pixels, size, centre, span, limit }, gpu) {
    const { x, y } = gpu.globalId;
    const c = gpu.add(centre, gpu.mul(gpu.vec2(x - size.x * 0.5, size.y * 0.5 - y), span / size.x));
    let z = c;
    let steps = 0;
    for (; steps < limit && gpu.dot(z, z) < 256; steps++)
      z = gpu.add(gpu.vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y), c);

    // The overshoot past the escape radius gives a fractional step count, which removes the bands.
    const smooth = steps + 4 - gpu.fast.log2(gpu.fast.log2(gpu.dot(z, z)));
    const channel = (phase: number) =>
      steps === limit ? 0 : gpu.u8(128 + 127 * Math.cos(phase + 0.9 * Math.sqrt(smooth)));
    pixels[y * size.x + x] = gpu.vec4(channel(2.4), channel(3), channel(3.6), 255);
  },
});

try {
  const { values: flags } = parseArgs({
    options: {
      backend: { type: 'string' },
      out: { type: 'string', default: 'mandelbrot.png' },
      width: { type: 'string', default: '1200' },
      height: { type: 'string', default: '800' },
    },
  });
  const backends = [cuda, opencl, webgpu, cpu].filter(({ name }) => name === (flags.backend ?? name));
  if (backends.length === 0) throw new Error(`--backend is "${flags.backend}": pick cuda, opencl, webgpu or cpu`);
  const [width, height] = [Number(flags.width), Number(flags.height)];
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw new Error('--width and --height must be whole numbers above 0');
  }

  const device = await openDevice(backends);
  const pixels = device.alloc(vec4(u8), width * height);
  const view = { size: { x: width, y: height }, centre: { x: -0.6, y: 0 }, span: 3.6, limit: 500 };
  device.launch(mandelbrot, { pixels, ...view }, { threads: [width, height] });
  const image = Object.assign(new PNG({ width, height }), { data: Buffer.from(await pixels.readBytes()) });
  await device.close();

  await writeFile(flags.out, PNG.sync.write(image));
  console.log(`Wrote ${flags.out} on ${device.info.backend}: ${device.info.name}`);
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
