import { type Buffer, input, kernel, output, type ScalarType } from '@lockstep-gpu/core';
import { checkOperands, checkShape, generic, type OutputOption, perType, produce } from './operands.ts';
import { fillTile } from './quads.ts';

export const mulKernel = perType((type) =>
  kernel({
    name: 'mul',
    params: { out: output(type), a: input(type), b: input(type) },
    launchBox: { default: { nt: 256, vt: 4 } },
    checked: false,
    uses: () => [fillTile],
    body({ out, a, b }, gpu, box) {
      const quad = (i: number) => {
        const right = gpu.load4(b, i);
        return gpu.load4(a, i).map((left, lane) => left * right[lane]!);
      };
      fillTile(out, box, quad, (i) => a[i]! * b[i]!);
    },
  }),
);

/** `out[i] = a[i] * b[i]`, for any scalar type. */
export function mul<T extends ScalarType>(a: Buffer<T>, b: Buffer<T>, { out }: OutputOption<T> = {}): Buffer<T> {
  checkOperands('mul', { a, b }, out);
  checkShape('mul', 'b', b, [a.length]);
  checkShape('mul', 'out', out, [a.length]);
  const hazards = [a, b].filter((operand) => operand !== out);
  return produce(a, a.length, out, hazards, (result) =>
    a.device.launch(mulKernel(a.type), { out: generic(result), a: generic(a), b: generic(b) }, { items: a.length }),
  );
}
