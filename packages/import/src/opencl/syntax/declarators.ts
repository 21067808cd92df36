/** Parses types: specifiers, attributes, structs, enums and declarators. */
import type { Dim3, Span } from '@lockstep-gpu/compiler';
import { pastLimit, Refusal } from '../../shared/refusal.ts';
import { LIMITS } from '../limits.ts';
import {
  alignOf,
  BOOL,
  CHAR,
  type Field,
  INT,
  innermost,
  isComplete,
  type Layout,
  LONG,
  NUMERIC_TYPES,
  nameOf,
  pointerTo,
  type Qualifiers,
  qualify,
  rangeOf,
  rawContents,
  SHORT,
  scalarsIn,
  sizeOf,
  type Type,
  UCHAR,
  UINT,
  USHORT,
  VOID,
} from '../types.ts';
import type { Cursor } from './cursor.ts';
import { literal } from './literals.ts';
import { quote, type Token } from './tokens.ts';
import type { Variable } from './tree.ts';

/** What a declaration says besides its type. */
export interface Attributes {
  isTypedef?: boolean;
  isStatic?: boolean;
  isExtern?: boolean;
  isKernel?: boolean;
  isOverloadable?: boolean;
  isPacked?: boolean;
  align?: number;
  groupSize?: Dim3;
}

export interface Declarator {
  readonly name: Token | undefined;
  readonly type: Type;
  /** Present for a function, whose result is then `type`. */
  readonly params?: Variable[] | undefined;
}

const spellings = <T>(meanings: Record<string, T>) =>
  new Map(
    Object.entries(meanings).flatMap(([word, meaning]) => [word, `__${word}`].map((each) => [each, meaning] as const)),
  );

const QUALIFIERS = spellings<Qualifiers>({
  ...{ const: { isConst: true }, volatile: { isVolatile: true }, restrict: {} },
  ...{ global: { space: 'global' }, local: { space: 'local' } },
  ...{ constant: { space: 'constant' }, private: { space: 'private' } },
  ...{ read_only: {}, write_only: {}, read_write: {} },
});
const STORAGE = spellings<Attributes>({
  ...{ typedef: { isTypedef: true }, static: { isStatic: true }, extern: { isExtern: true } },
  ...{ kernel: { isKernel: true }, inline: {}, register: {}, auto: {} },
});
const BASIC_WORDS = new Set(['void', 'char', 'short', 'int', 'long', 'float', 'double', 'signed', 'unsigned', '_Bool']);
const OTHER_WORDS = new Set(['struct', 'union', 'enum', 'typeof', '__typeof', '__attribute']);
/** Attributes that leave a program's meaning as it is. */
const HINTS =
  /^(\w+_hint|(always_|no)inline|(un)?used|const|pure|may_alias|nothrow|noreturn|convergent|noduplicate|deprecated|nosvm|fallthrough|flatten|visibility|max_\w+|num_\w+|(amdgpu|intel|xcl)_\w+)$/;

/** `__restrict__` is `__restrict`. */
const keyword = ({ text }: Token) => (text.startsWith('__') ? text.replace(/__$/, '') : text);
const roundUp = (value: number, multiple: number) => Math.ceil(value / multiple) * multiple;

export function startsType(p: Cursor, ahead = 0): boolean {
  const token = p.peek(ahead);
  if (token.kind !== 'name') return false;
  const word = keyword(token);
  const isKeyword = QUALIFIERS.has(word) || STORAGE.has(word) || BASIC_WORDS.has(word) || OTHER_WORDS.has(word);
  return isKeyword || p.lookUp(token.text)?.kind === 'type';
}

function positive(p: Cursor, what: string, least = 1): number {
  const { at } = p.peek();
  const value = p.grammar.integer(p);
  if (value >= least && value <= LIMITS.typeBytes) return Number(value);
  throw new Refusal(`${what} is ${value}, but must be from ${least} to ${LIMITS.typeBytes}`, p.since(at));
}

function attribute(p: Cursor, into: Attributes): void {
  const { text, at } = p.name();
  const name = text.replace(/^__(.*)__$/, '$1');
  if (name === 'packed') into.isPacked = true;
  else if (name === 'overloadable') into.isOverloadable = true;
  else if (name === 'aligned') {
    const [align = 16] = p.accept('(') ? p.list(')', () => positive(p, 'the alignment')) : [];
    if (align & (align - 1)) throw new Refusal(`the alignment ${align} is not a power of two`, at);
    into.align = Math.max(align, into.align ?? 1);
  } else if (name === 'reqd_work_group_size') {
    p.expect('(');
    const size = p.list(')', () => positive(p, 'the group size'));
    if (size.length !== 3) throw new Refusal('`reqd_work_group_size` takes three sizes', at);
    into.groupSize = size as unknown as Dim3;
  } else if (!HINTS.test(name)) throw new Refusal(`the attribute ${quote(name)} is not supported`, at);
  else if (p.is('(')) p.skipBrackets();
}

/** Returns whether there were any. */
export function attributes(p: Cursor, into: Attributes): boolean {
  if (keyword(p.peek()) !== '__attribute') return false;
  while (keyword(p.peek()) === '__attribute') {
    p.next();
    p.expect('(');
    p.expect('(');
    p.list(')', () => attribute(p, into));
    p.expect(')');
  }
  return true;
}

export function requireComplete(type: Type, what: string, at: Span): void {
  if (!isComplete(type)) throw new Refusal(`${what} has the incomplete type ${quote(nameOf(type))}`, at);
  if (sizeOf(type) > LIMITS.typeBytes) throw pastLimit(`the size in bytes of ${what}`, LIMITS.typeBytes, at);
}

function depthOf(type: Type): number {
  if (type.kind === 'struct') return type.layout.depth;
  return type.kind === 'array' ? 1 + depthOf(type.element) : type.kind === 'pointer' ? 1 + depthOf(type.to) : 0;
}

function limitDepth<T extends Type>(type: T, at: Span): T {
  if (depthOf(type) > LIMITS.nesting) throw pastLimit('the nesting of this type', LIMITS.nesting, at);
  return type;
}

/** A field before it is placed, with the attributes that were written on it. */
type Member = Omit<Field, 'offset'> & Pick<Attributes, 'isPacked' | 'align'>;

function members(p: Cursor): Member[] {
  const found = new Map<string | symbol, Member>();
  while (!p.accept('}')) {
    if (p.accept(';')) continue;
    const shared: Attributes = {};
    const isSpelledOut = p.is('struct') || p.is('union');
    const base = specifiers(p, shared);
    if (isSpelledOut && p.is(';') && /^(struct|union)$/.test(nameOf(base)))
      found.set(Symbol(), { name: '', type: base });
    p.list(';', () => {
      const own = { ...shared };
      const { name, type, params } = declarator(p, base, own);
      if (p.is(':')) throw new Refusal('OpenCL C has no bit-fields', p.peek().at);
      if (!name || params) throw p.expected("a member's name");
      if (found.has(name.text)) throw new Refusal(`member ${quote(name.text)} is declared twice`, name.at);
      requireComplete(type, `member ${quote(name.text)}`, name.at);
      found.set(name.text, { ...own, name: name.text, type });
    });
  }
  return [...found.values()];
}

function layOut(layout: Layout, unplaced: readonly Member[], { isPacked, align = 1 }: Attributes, at: Span) {
  if (unplaced.length === 0) throw new Refusal(`${quote(layout.name)} has no members`, at);
  let size = 0;
  layout.fields = unplaced.map(({ name, type, ...own }) => {
    const boundary = isPacked || own.isPacked ? (own.align ?? 1) : alignOf(type);
    const offset = layout.isUnion ? 0 : roundUp(size, boundary);
    const element = innermost(type);
    size = Math.max(size, offset + sizeOf(type));
    align = Math.max(align, boundary);
    layout.overlaps ||= element.kind === 'struct' && element.layout.overlaps;
    layout.scalars += scalarsIn(type);
    layout.depth = Math.max(layout.depth, 1 + depthOf(type));
    return { name, type, offset };
  });
  Object.assign(layout, { size: roundUp(size, align), align });
  if (layout.isUnion) layout.scalars = scalarsIn(rawContents(layout));
}

function structOrUnion(p: Cursor, { text, at }: Token): Type {
  const own: Attributes = {};
  attributes(p, own);
  const tag = p.is('{') ? undefined : p.name().text;
  const known = p.is('{') || p.is(';') ? p.lookUpHere(`tag ${tag ?? ''}`) : p.lookUp(`tag ${tag}`);
  const isUnion = text === 'union';
  const name = tag ? `${text} ${tag}` : text;
  const blank = { name, isUnion, fields: undefined, size: 0, align: 1, overlaps: isUnion, scalars: 0, depth: 0 };
  const type = known?.kind === 'type' ? known.type : ({ kind: 'struct', layout: blank } as const);
  if (type.kind !== 'struct' || type.layout.name !== name) throw new Refusal(`${quote(tag!)} is not a ${text}`, at);
  if (tag && !known) p.bind(`tag ${tag}`, { kind: 'type', type }, at);
  if (!p.accept('{')) return type;
  const fields = p.nested(() => members(p));
  if (type.layout.fields) throw new Refusal(`${quote(name)} is defined twice`, at);
  attributes(p, own);
  layOut(type.layout, fields, own, at);
  requireComplete(type, quote(name), at);
  return limitDepth(type, at);
}

function enumeration(p: Cursor): Type {
  const own: Attributes = {};
  attributes(p, own);
  const tag = p.is('{') ? undefined : p.name();
  if (!p.accept('{')) {
    const known = p.lookUp(`tag ${tag!.text}`);
    return known?.kind === 'type' ? known.type : INT;
  }
  const holding = (values: readonly bigint[], types = [INT, UINT]) =>
    types.find((type) => values.every((value) => value >= rangeOf(type)[0] && value <= rangeOf(type)[1])) ?? LONG;
  let value = -1n;
  const values = p.list('}', () => {
    const { text, at } = p.name();
    value = p.accept('=') ? p.grammar.integer(p) : value + 1n;
    p.bind(text, { kind: 'enumerator', value: literal(holding([value]), value, at) }, at);
    return value;
  });
  // As in Clang, which most drivers are built on, an enum with no negative value is unsigned.
  attributes(p, own);
  const natural = holding(values, own.isPacked ? [UCHAR, CHAR, USHORT, SHORT, UINT, INT] : [UINT, INT]);
  const type = own.align ? { ...natural, align: own.align } : natural;
  if (tag) p.bind(`tag ${tag.text}`, { kind: 'type', type }, tag.at);
  return type;
}

function basicType(words: readonly string[], at: Span): Type {
  const size = words
    .filter((word) => !word.endsWith('signed'))
    .sort()
    .join(' ');
  const name = /^(int )?(long long|long|short)$/.exec(size)?.[2]?.replace('long long', 'long') ?? (size || 'int');
  const type = { void: VOID, _Bool: BOOL }[name] ?? NUMERIC_TYPES.get(words.includes('unsigned') ? `u${name}` : name);
  if (!type) throw new Refusal(`${quote(words.join(' '))} is not a type`, at);
  return type;
}

function typeOf(p: Cursor): Type {
  p.expect('(');
  const type = startsType(p) ? typeName(p) : p.evaluator.typeOf(p.grammar.expression(p));
  p.expect(')');
  return type;
}

export function specifiers(p: Cursor, into: Attributes): Type {
  const { at } = p.peek();
  const words: string[] = [];
  let qualifiers: Qualifiers = {};
  let named: Type | undefined;
  for (;;) {
    if (attributes(p, into)) continue;
    const token = p.peek();
    const word = keyword(token);
    const meaning = named || words.length > 0 ? undefined : p.lookUp(token.text);
    if (QUALIFIERS.has(word)) qualifiers = { ...qualifiers, ...QUALIFIERS.get(keyword(p.next())) };
    else if (STORAGE.has(word)) Object.assign(into, STORAGE.get(keyword(p.next())));
    else if (named) break;
    else if (BASIC_WORDS.has(word)) words.push(p.next().text);
    else if (words.length > 0) break;
    else if (OTHER_WORDS.has(word)) {
      p.next();
      named = p.nested(() =>
        word === 'enum' ? enumeration(p) : word.endsWith('typeof') ? typeOf(p) : structOrUnion(p, token),
      );
    } else if (meaning?.kind === 'type') {
      p.next();
      named = meaning.type;
    } else
      throw token.kind === 'name' ? new Refusal(`${quote(token.text)} is not a type`, token.at) : p.expected('a type');
  }
  return qualify(named ?? basicType(words, p.since(at)), qualifiers);
}

function parameter(p: Cursor): Variable {
  const { at } = p.peek();
  if (p.is('...')) throw new Refusal('OpenCL C has no functions with variable arguments', at);
  const { name, type, params } = declarator(p, specifiers(p, {}), {});
  if (params) throw new Refusal('OpenCL C has no pointers to functions', at);
  const adjusted = type.kind === 'array' ? pointerTo(type.element) : type;
  return { kind: 'variable', name: name?.text ?? '', at: name?.at ?? at, type: adjusted, isStatic: false };
}

/** Passes qualifiers and attributes, as after a `*`. */
function qualifiersAt(p: Cursor, into: Attributes): Qualifiers {
  let found: Qualifiers = {};
  while (attributes(p, into) || QUALIFIERS.has(keyword(p.peek()))) {
    if (QUALIFIERS.has(keyword(p.peek()))) found = { ...found, ...QUALIFIERS.get(keyword(p.next())) };
  }
  return found;
}

/** A declarator is read before the type that its innermost part applies to is known, so this gives a function. */
function derivation(p: Cursor, into: Attributes): Omit<Declarator, 'type'> & { derive(base: Type): Type } {
  const { at } = p.peek();
  const steps: ((type: Type) => Type)[] = [];
  while (p.accept('*')) {
    const qualifiers = qualifiersAt(p, into);
    steps.push((type) => qualify(pointerTo(type), qualifiers));
  }
  let inner: ReturnType<typeof derivation> | undefined;
  if (p.is('(') && !startsType(p, 1) && p.peek(1).text !== ')') {
    p.next();
    inner = p.nested(() => derivation(p, into));
    p.expect(')');
  }
  const name = inner
    ? inner.name
    : p.peek().kind === 'name' && keyword(p.peek()) !== '__attribute'
      ? p.next()
      : undefined;

  let params = inner?.params;
  if (p.accept('(')) {
    if (inner && inner.derive(VOID) !== VOID) throw new Refusal('OpenCL C has no pointers to functions', at);
    if (p.is('void') && p.peek(1).text === ')') p.next();
    params = p.nested(() => p.list(')', () => parameter(p)));
  }
  const lengths: (number | undefined)[] = [];
  while (p.accept('[')) {
    qualifiersAt(p, into);
    lengths.push(p.is(']') ? undefined : positive(p, "the array's length"));
    p.expect(']');
  }
  for (const length of lengths.reverse()) {
    steps.push((element) => {
      requireComplete(element, "the array's element", at);
      return qualify({ kind: 'array', element, length }, element);
    });
  }
  if (inner) steps.push(inner.derive);
  return { name, params, derive: (base) => steps.reduce((type, step) => limitDepth(step(type), at), base) };
}

/** The name is absent in a cast, and may be in a parameter. */
export function declarator(p: Cursor, base: Type, into: Attributes): Declarator {
  const { name, params, derive } = derivation(p, into);
  attributes(p, into);
  const type = derive(base);
  if (!into.align || params) return { name, params, type };
  // Only a typedef can lower an alignment.
  return { name, params, type: { ...type, align: Math.max(into.align, into.isTypedef ? 1 : alignOf(type)) } };
}

export function typeName(p: Cursor): Type {
  const { at } = p.peek();
  const { name, type, params } = declarator(p, specifiers(p, {}), {});
  if (name || params) throw new Refusal('expected a type alone', p.since(at));
  return type;
}
