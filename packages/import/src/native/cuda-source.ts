/**
 * Gives compiled CUDA C++ the names and types that its source declares. This is no parser of C++: the PTX decides how
 * each argument is passed, and a declaration counts only where it is plain, unambiguous and agrees with the PTX.
 */
import { type Param, SCALAR_TYPES, type ScalarName } from '@lockstep-gpu/compiler';
import { type DataType, type Params, vec2, vec3, vec4 } from '@lockstep-gpu/core';
import { listPtx, type PtxParameter } from '../ptx/signatures.ts';
import type { NativeModuleDefinition } from './module.ts';
import { constPointer, pointer } from './params.ts';
import { describePtx } from './ptx.ts';

interface Declared {
  readonly name: string | undefined;
  readonly type: DataType | undefined;
  readonly isPointer: boolean;
  readonly isConst: boolean;
}

/** `long` is left out: its size depends on the host. */
const SPELLINGS: Readonly<Record<ScalarName, string>> = {
  i8: 'signed char,char,int8_t',
  u8: 'unsigned char,uchar,uint8_t,bool',
  i16: 'short,int16_t',
  u16: 'unsigned short,ushort,uint16_t',
  i32: 'int,signed,int32_t',
  u32: 'unsigned,uint,uint32_t',
  i64: 'long long,longlong,int64_t,ptrdiff_t',
  u64: 'unsigned long long,ulonglong,uint64_t,size_t',
  f16: 'half,__half',
  f32: 'float',
  f64: 'double',
};
const SCALARS = new Map(
  Object.entries(SPELLINGS).flatMap(([name, list]) =>
    list.split(',').map((c) => [c, SCALAR_TYPES[name as ScalarName]]),
  ),
);
const NOISE = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|^[ \t]*#(?:.*\\\n)*.*/gm;
const ATTRIBUTE =
  /\b(?:__attribute__|__launch_bounds__|__maxnreg__|__cluster_dims__)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/g;
const QUALIFIER = /^(const|volatile|__restrict(__)?|__grid_constant__|struct|std)$/;
const TYPE_WORD = /^(char|short|int|long|signed|unsigned|float|double|bool)$/;

function typeOf(
  words: readonly string[],
  aliases: ReadonlyMap<string, readonly string[][]>,
  depth = 0,
): DataType | undefined {
  const isSized = words.length > 1 && !words.includes('char');
  const spelling = words
    .filter((word) => !(isSized && word === 'int'))
    .join(' ')
    .replace(/^signed (?!char)/, '');
  const [, lane = '', lanes] = /^([a-z]+)([234])$/.exec(spelling) ?? [];
  if (SCALARS.has(lane)) return [vec2, vec3, vec4][Number(lanes) - 2]!(SCALARS.get(lane)!);
  const meanings = aliases.get(spelling);
  return (
    SCALARS.get(spelling) ??
    (meanings?.length === 1 && depth < 16 ? typeOf(meanings[0]!, aliases, depth + 1) : undefined)
  );
}

const wordsOf = (text: string) => (text.match(/[\w$]+|[^\s\w:]/g) ?? []).filter((word) => !QUALIFIER.test(word));

function declaredOf(text: string, aliases: ReadonlyMap<string, readonly string[][]>): Declared {
  const [declarator = ''] = text.split('=');
  const words = wordsOf(declarator.replace(/\[[^\]]*\]/g, ''));
  const stars = words.filter((word) => word === '*').length + declarator.split('[').length - 1;
  const last = words.at(-1) ?? '';
  const name = words.length > 1 && /^[a-z_$][\w$]*$/i.test(last) && !TYPE_WORD.test(last) ? words.pop() : undefined;
  const type =
    stars > 1
      ? undefined
      : typeOf(
          words.filter((word) => word !== '*'),
          aliases,
        );
  return { name, type, isPointer: stars > 0, isConst: stars === 1 && /\bconst\b/.test(declarator.split('*')[0]!) };
}

/** By name, the parameter lists of each definition of a kernel. */
function declarationsIn(source: string, isPreprocessed: boolean): Map<string, Declared[][]> {
  const text = source
    .replace(NOISE, ' ')
    .replace(ATTRIBUTE, (match) => (/\(\s*global\s*\)/.test(match) ? '__global__' : ' '));
  const aliases = new Map<string, string[][]>();
  const add = <T>(map: Map<string, T[]>, key: string, item: T) => map.set(key, [...(map.get(key) ?? []), item]);
  // Before preprocessing, the typedef that is seen may not be the one that counts.
  const typedefs = isPreprocessed
    ? text.matchAll(/\btypedef\s([^;{}]*)\b(\w+)\s*;|\busing\s+(\w+)\s*=([^;{}]*);/g)
    : [];
  for (const [, meaning, name, used, usedMeaning] of typedefs)
    add(aliases, name ?? used!, wordsOf(meaning ?? usedMeaning!));
  // A template's parameter hides a typedef.
  for (const [, name] of text.matchAll(/\b(?:typename|class)\s+(\w+)\s*[,>=]/g)) aliases.delete(name!);

  const kernels = new Map<string, Declared[][]>();
  for (const [, name, list] of text.matchAll(/\b__global__\b[^(){};]*?\b(\w+)\s*\(([^(){};]*)\)\s*\{/g)) {
    let flat = list!;
    while (/<[^<>]*>/.test(flat)) flat = flat.replace(/<[^<>]*>/g, '$ ');
    add(kernels, name!, /^\s*(void)?\s*$/.test(flat) ? [] : flat.split(',').map((param) => declaredOf(param, aliases)));
  }
  return kernels;
}

/** The last name of a mangled symbol, without its namespaces or template arguments. */
function plainName(symbol: string): string {
  const [prefix, isNested] = /^_Z(N?)L?/.exec(symbol) ?? [];
  let name = symbol;
  for (let rest = prefix ? symbol.slice(prefix.length) : ''; /^\d/.test(rest); ) {
    const digits = /^\d+/.exec(rest)![0];
    const end = digits.length + Number(digits);
    name = rest.slice(digits.length, end);
    rest = isNested ? rest.slice(end).replace(/^L/, '') : '';
  }
  return name;
}

function refine(inferred: Param, ptx: PtxParameter, { type, isPointer, isConst }: Declared): Param {
  if (!isPointer) {
    const isSameKind = ptx.isArray || ptx.type[0] === 'b' || (ptx.type[0] === 'f') === (type?.name[0] === 'f');
    return type?.size === ptx.bytes && isSameKind && type.name !== 'f16' ? type : inferred;
  }
  if (ptx.bytes !== 8 || ptx.isArray) return inferred;
  const known = inferred.kind === 'buffer' ? inferred : pointer();
  const declare = isConst ? constPointer : pointer;
  const align = known.align ?? known.type.align;
  if (!type) return declare(known.type, { accepts: 'any', align });
  const accepts = type.kind === 'vector' ? [type.component.name] : undefined;
  return declare(type, { ...(accepts && { accepts }), ...(align > type.align && { align }) });
}

export function describeCuda(ptx: string, source: string, isPreprocessed: boolean): NativeModuleDefinition {
  const inferred = describePtx(ptx);
  const { entries } = listPtx(ptx);
  const declarations = declarationsIn(source, isPreprocessed);
  const names = entries.map(({ name }) => plainName(name));
  const kernels = entries.map(({ name: entry, params: passed }, k) => {
    const name = names[k]!;
    const { params: guessed, groupSize } = inferred.kernels[entry]!;
    const candidates = (declarations.get(name) ?? []).filter((list) => list.length === passed.length);
    const params: Record<string, Param> = Object.create(null);
    for (const [i, [guessedName, param]] of Object.entries<Param>(guessed).entries()) {
      const [first, ...others] = candidates.map((list) => list[i]);
      const agree = (what: (declared: Declared) => unknown) =>
        first && others.every((other) => what(other!) === what(first));
      const wanted = (agree((each) => each.name) && first!.name) || (passed[i] ? `arg${i}` : guessedName);
      const isTyped = agree(({ type, isPointer, isConst }) => `${type?.name} ${isPointer} ${isConst}`);
      let key = wanted;
      while (key in params) key += '_';
      params[key] = isTyped ? refine(param, passed[i]!, first!) : param;
    }
    // Overloads and instances of a template keep their mangled names.
    const key = names.indexOf(name) === names.lastIndexOf(name) ? name : entry;
    return [key, { params: params as Params, groupSize, entry: key === entry ? undefined : entry }];
  });
  return { code: inferred.code, kernels: Object.fromEntries(kernels) };
}
