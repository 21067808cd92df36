import { int } from '@lockstep-gpu/compiler/passes';
import { emitPrintf } from '../../shared/printf.ts';
import { type Context, type Operand, single, valuesOf } from '../lift/context.ts';
import { convertLane, described } from '../lift/conversions.ts';
import { quote } from '../syntax/tokens.ts';
import type { Expression } from '../syntax/tree.ts';
import { INT, integerOf, isNumeric, laneOf, lanesOf } from '../types.ts';

const textOf = (e: Expression | undefined) =>
  e?.kind === 'string' ? new TextDecoder().decode(e.bytes.subarray(0, -1)) : undefined;

export function printf(cx: Context, [format, ...args]: readonly Expression[]): Operand {
  emitPrintf(cx.b, textOf(format), {
    text: () => textOf(args.shift()),
    numbers({ kind, size, lanes, specifier }) {
      const arg = args.shift();
      if (!arg) throw cx.refuse(`${quote(specifier)} in \`printf\` has no argument`);
      const operand = cx.value(arg);
      const { type } = operand;
      if (!isNumeric(type) || lanesOf(type) !== lanes || (laneOf(type).class === 'float') !== (kind === 'float')) {
        throw cx.refuse(`${quote(specifier)} in \`printf\` cannot take ${described(type)}`);
      }
      const lane = laneOf(type);
      return valuesOf(operand).map((x) => convertLane(cx.b, x, lane, kind === 'float' ? lane : integerOf(size, kind)));
    },
  });
  for (const spare of args) cx.value(spare);
  return single(INT, int(0));
}
