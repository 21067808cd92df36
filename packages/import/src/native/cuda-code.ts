/** Checks what can be known of CUDA's code before its driver sees it. */
import { ArgumentError, type NativeArgument } from '@lockstep-gpu/core';
import type { PtxEntry } from '../ptx/signatures.ts';

const ELF_MAGIC = 0x464c457f;
const FATBIN_MAGIC = 0xba55ed50;
const ELF_HEADER_BYTES = 64;

/** For a cubin or a fatbin that is embedded in source code. */
export const fromBase64 = (text: string): Uint8Array => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));

/** The driver is given no length with a binary, and would read past the end of a truncated one. */
export function binaryLanguage(target: string, bytes: Uint8Array): 'cubin' | 'fatbin' {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const magic = bytes.length < ELF_HEADER_BYTES ? 0 : view.getUint32(0, true);
  if (magic !== ELF_MAGIC && magic !== FATBIN_MAGIC) {
    throw new ArgumentError(`the code for \`${target}\` is neither a cubin nor a fatbin; give PTX as a string`);
  }
  const short = (at: number) => view.getUint16(at, true);
  const long = (at: number) => Number(view.getBigUint64(at, true));
  const length =
    magic === FATBIN_MAGIC
      ? short(6) + long(8)
      : Math.max(long(32) + short(54) * short(56), long(40) + short(58) * short(60));
  if (length <= bytes.length) return magic === FATBIN_MAGIC ? 'fatbin' : 'cubin';
  throw new ArgumentError(`the code for \`${target}\` is cut short: it has ${bytes.length} of its ${length} bytes`);
}

/** How the arguments differ from a PTX entry's parameters, if they do. */
export function mismatchOf({ params }: PtxEntry, all: readonly NativeArgument[]): string | undefined {
  const given = all.filter((argument) => argument.kind !== 'shared');
  if (given.length !== params.length) return `it takes ${params.length} parameters, and \`params\` has ${given.length}`;
  for (const [i, { type, bytes, isArray }] of params.entries()) {
    const argument = given[i]!;
    const isValue = argument.kind === 'value';
    const isFloat = isValue && argument.scalar?.startsWith('f') === true;
    // Untyped bits may hold anything.
    const isSameKind = type.startsWith('b') || isArray || type.startsWith('f') === isFloat;
    if (isSameKind && bytes === (isValue ? argument.bytes : 8)) continue;
    const what = isValue ? (argument.scalar ?? `${argument.bytes} bytes`) : 'a 64-bit pointer';
    return `its parameter ${i} is ${isArray ? `${bytes} bytes` : `.${type}`}, and \`${argument.name}\` is ${what}`;
  }
  return undefined;
}
