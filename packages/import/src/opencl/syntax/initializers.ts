/** Parses an initialiser into the parts of the object that it sets, with C's designators and elided braces. */
import { Refusal } from '../../shared/refusal.ts';
import { findField, INT, nameOf, sizeOf, type Type } from '../types.ts';
import type { Cursor } from './cursor.ts';
import { requireComplete } from './declarators.ts';
import { literal } from './literals.ts';
import { quote } from './tokens.ts';
import type { Expression, Initializer } from './tree.ts';

interface Part {
  readonly type: Type;
  readonly offset: number;
}

/** An array or struct that is being filled, and the number of its next member. */
interface Level extends Part {
  next: number;
}

const isAggregate = ({ kind }: Type) => kind === 'array' || kind === 'struct';

/** Undefined past the last member. */
function memberOf({ type, offset, next }: Level): Part | undefined {
  if (type.kind === 'array') {
    const isInside = next >= 0 && next < (type.length ?? 2 ** 31);
    return isInside ? { type: type.element, offset: offset + next * sizeOf(type.element) } : undefined;
  }
  const field = type.kind === 'struct' ? type.layout.fields?.[next] : undefined;
  return field && { type: field.type, offset: offset + field.offset };
}

function moveOn(level: Level): void {
  level.next = level.type.kind === 'struct' && level.type.layout.isUnion ? Number.POSITIVE_INFINITY : level.next + 1;
}

function descend(levels: Level[]): void {
  levels.push({ ...memberOf(levels.at(-1)!)!, next: 0 });
}

/** Reads `.a[2].b =`, and leaves `levels` at that member. */
function designate(p: Cursor, levels: Level[]): void {
  levels.length = 1;
  for (;;) {
    const { at, text } = p.next();
    const name = text === '.' ? p.name().text : undefined;
    let level = levels.at(-1)!;
    if (name === undefined) {
      level.next = level.type.kind === 'array' ? Number(p.grammar.integer(p)) : -1;
      p.expect(']');
    } else {
      for (;;) {
        const fields = (level.type.kind === 'struct' && level.type.layout.fields) || [];
        level.next = fields.findIndex((field) =>
          field.name === '' && field.type.kind === 'struct' ? findField(field.type, name) : field.name === name,
        );
        if (fields[level.next]?.name !== '') break;
        descend(levels);
        level = levels.at(-1)!;
      }
    }
    if (!memberOf(level)) throw new Refusal(`${quote(nameOf(level.type))} has no such member`, p.since(at));
    if (!p.is('.') && !p.is('[')) break;
    descend(levels);
  }
  p.expect('=');
}

class Reader {
  readonly entries: Initializer[number][] = [];
  readonly #p: Cursor;
  /** By type, the offsets of the arrays and structs that have been given some value. */
  readonly #begun = new Map<Type, Set<number>>();

  constructor(p: Cursor) {
    this.#p = p;
  }

  /** Returns the number of members that it reached. */
  whole(part: Part): number {
    const p = this.#p;
    const { at } = p.peek();
    const { type } = part;
    if (!p.accept('{')) return this.#assign(part, p.grammar.assignment(p));
    if (type.kind === 'vector') {
      const items = p.list('}', () => p.grammar.assignment(p));
      return this.#assign(part, { kind: 'vector', type, items, isPadded: true, at });
    }
    if (isAggregate(type) && !(isText(type) && p.peek().kind === 'string')) return p.nested(() => this.#members(part));
    const [count, ...others] = p.nested(() => p.list('}', () => this.whole(part)));
    if (others.length > 0) throw new Refusal(`too many initialisers for ${quote(nameOf(type))}`, at);
    return count ?? this.#assign(part, literal(INT, 0, at));
  }

  /** Returns whether it had been begun before. */
  #begin({ type, offset }: Part): boolean {
    const offsets = this.#begun.get(type) ?? this.#begun.set(type, new Set()).get(type)!;
    return offsets.size === offsets.add(offset).size;
  }

  #assign({ type, offset }: Part, value: Expression): number {
    if (type.kind !== 'array') return Math.min(this.entries.push({ offset, type, value }), 1);
    if (!isText(type) || value.kind !== 'string')
      throw new Refusal('an array is initialised by a list in braces', value.at);
    const bytes = value.bytes.subarray(0, type.length);
    if (bytes.length < value.bytes.length - 1) throw new Refusal('the string is longer than the array', value.at);
    for (const [i, byte] of bytes.entries())
      this.#assign({ type: type.element, offset: offset + i }, literal(INT, byte, value.at));
    return bytes.length;
  }

  #members(part: Part): number {
    const p = this.#p;
    const levels: Level[] = [{ ...part, next: 0 }];
    let reached = 0;
    p.list('}', () => {
      if (p.is('.') || p.is('[')) designate(p, levels);
      while (!memberOf(levels.at(-1)!)) {
        if (levels.length === 1)
          throw new Refusal(`too many initialisers for ${quote(nameOf(part.type))}`, p.peek().at);
        levels.pop();
        moveOn(levels.at(-1)!);
      }
      reached = Math.max(reached, levels[0]!.next + 1);
      if (p.is('{')) {
        const member = memberOf(levels.at(-1)!)!;
        if (isAggregate(member.type) && this.#begin(member)) {
          throw new Refusal(`this ${quote(nameOf(member.type))} is initialised twice`, p.peek().at);
        }
        this.whole(member);
      } else {
        const value = p.grammar.assignment(p);
        while (!this.#takes(memberOf(levels.at(-1)!)!.type, value)) descend(levels);
        this.#assign(memberOf(levels.at(-1)!)!, value);
      }
      for (const level of levels) this.#begin(level);
      moveOn(levels.at(-1)!);
    });
    return reached;
  }

  /** Whether the value is for the whole of a member, and not for the first thing in it. */
  #takes(type: Type, value: Expression): boolean {
    if (type.kind === 'array') return isText(type) && value.kind === 'string';
    if (type.kind !== 'struct' || value.kind === 'literal') return type.kind !== 'struct';
    const given = this.#p.evaluator.typeOf(value);
    return given.kind === 'struct' && given.layout === type.layout;
  }
}

const isText = (type: Type) => type.kind === 'array' && type.element.kind === 'scalar' && type.element.size === 1;

export function initializer(p: Cursor, declared: Type): { type: Type; initializer: Initializer } {
  const { at } = p.peek();
  const isOpen = declared.kind === 'array' && declared.length === undefined;
  if (!isOpen) requireComplete(declared, 'the object', at);
  const reader = new Reader(p);
  const length = reader.whole({ type: declared, offset: 0 });
  const type = isOpen ? { ...declared, length: length || undefined } : declared;
  requireComplete(type, 'the object', at);
  return { type, initializer: reader.entries };
}
