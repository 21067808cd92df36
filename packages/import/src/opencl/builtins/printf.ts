import type { Value } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import { type Context, type Operand, single, valuesOf } from '../lift/context.ts';
import { convertLane, described } from '../lift/conversions.ts';
import { quote } from '../syntax/tokens.ts';
import type { Expression } from '../syntax/tree.ts';
import { INT, integerOf, isNumeric, laneOf } from '../types.ts';

const textOf = (e: Expression | undefined) =>
  e?.kind === 'string' ? new TextDecoder().decode(e.bytes.subarray(0, -1)) : undefined;

/** Logs one line. Numbers are written as every log writes them, whatever their width and precision. */
export function printf(cx: Context, [format, ...args]: readonly Expression[]): Operand {
  const text = textOf(format);
  if (text === undefined) throw cx.refuse('the format of `printf` must be a string literal');
  const parts = [''];
  const values: Value[] = [];
  for (const [piece, conversion] of text.replace(/\n$/, '').matchAll(/%[-+ #\d.vhl]*(.?)|[^%]+/g)) {
    const arg = conversion === undefined || conversion === '%' ? undefined : args.shift();
    const literal =
      conversion === undefined ? piece : conversion === '%' ? '%' : conversion === 's' ? textOf(arg) : undefined;
    if (literal !== undefined) {
      parts[parts.length - 1] += literal;
      continue;
    }
    if (!/[diufeg]/i.test(conversion!))
      throw cx.refuse(`${quote(piece)} in \`printf\` is not supported`, 'Use %d, %u, %f, %e or %g.');
    if (!arg) throw cx.refuse(`${quote(piece)} in \`printf\` has no argument`);
    const operand = cx.value(arg);
    if (!isNumeric(operand.type))
      throw cx.refuse(`${quote(piece)} in \`printf\` cannot take ${described(operand.type)}`);
    const lane = laneOf(operand.type);
    const shown =
      lane.class === 'float' ? lane : integerOf(Math.max(lane.size, 4), conversion === 'u' ? 'unsigned' : 'signed');
    for (const [i, value] of valuesOf(operand).entries()) {
      values.push(convertLane(cx.b, value, lane, shown));
      parts.push(i < operand.parts.length - 1 ? ',' : '');
    }
  }
  for (const spare of args) cx.value(spare);
  cx.b.emit({ kind: 'log', message: { parts, values } });
  return single(INT, int(0));
}
