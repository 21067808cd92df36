/** Text with run-time values in it, for `gpu.log` and `gpu.assert`. */
import type { Message, Value } from '../ir/types.ts';
import { materialize, settleNumber } from './numbers.ts';
import type { Reading } from './reading.ts';
import { describe, known, type Term } from './terms.ts';

function piecesOf(cx: Reading, unsettled: Term): (string | Value)[] {
  const term = settleNumber(cx, unsettled);
  switch (term.kind) {
    case 'known':
      return [String(term.value)];
    case 'scalar':
    case 'flexible':
      return [materialize(cx, term)];
    case 'text':
      return term.parts.flatMap((part, i) => [part, ...term.values.slice(i, i + 1)]);
    case 'aggregate': {
      const fields = [...term.fields].flatMap(([key, field], i) => [
        `${i > 0 ? ', ' : ''}${term.isArray ? '' : `${key}: `}`,
        ...piecesOf(cx, field.read()),
      ]);
      return term.isArray ? ['[ ', ...fields, ' ]'] : ['{ ', ...fields, ' }'];
    }
    case 'unusable':
      throw term.refusal;
    default:
      return [describe(term)];
  }
}

export function toMessage(cx: Reading, terms: readonly Term[], separator: string): Message {
  const parts = [''];
  const values: Value[] = [];
  for (const piece of terms.flatMap((term, i) => [i > 0 ? separator : '', ...piecesOf(cx, term)])) {
    if (typeof piece === 'string') {
      parts[values.length] += piece;
    } else {
      values.push(piece);
      parts.push('');
    }
  }
  return { parts, values };
}

export function concatenate(cx: Reading, terms: readonly Term[]): Term {
  const message = toMessage(cx, terms, '');
  return message.values.length > 0 ? { kind: 'text', ...message } : known(message.parts[0]);
}
