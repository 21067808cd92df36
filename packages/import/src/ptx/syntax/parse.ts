/** Parses a module. It takes any instruction, so that modules that only a driver can run can be listed too. */
import { pastLimit, Refusal } from '../../shared/refusal.ts';
import { PTX_LIMITS } from '../limits.ts';
import { Scanner } from './scanner.ts';
import {
  type Immediate,
  type Instruction,
  type Label,
  type Name,
  type Operand,
  type PtxFunction,
  type PtxModule,
  type Register,
  type Scope,
  type Space,
  TYPE_BITS,
  type Variable,
} from './tree.ts';

const LINKAGES = new Set(['.visible', '.extern', '.weak', '.common']);
const SPACES = new Set(['.global', '.const', '.shared', '.local', '.param', '.reg', '.tex']);
/** Handles of textures, samplers and surfaces. */
const OPAQUE_TYPES = new Set(['texref', 'samplerref', 'surfref']);

const newScope = (parent?: Scope): Scope => ({ parent, names: new Map(), ranges: new Map() });

export function lookUp(name: string, innermost: Scope): Register | Variable | Label | undefined {
  for (let scope: Scope | undefined = innermost; scope; scope = scope.parent) {
    const known = scope.names.get(name);
    if (known) return known;
    for (let split = name.length - 1; split >= name.length - 10 && /\d/.test(name[split] ?? ''); split--) {
      const range = scope.ranges.get(name.slice(0, split));
      if (!range || Number(name.slice(split)) >= range.count) continue;
      const register: Register = { kind: 'register', name, type: range.type };
      scope.names.set(name, register);
      return register;
    }
  }
  return undefined;
}

class Parser {
  readonly #s: Scanner;
  #scope = newScope();

  constructor(text: string) {
    this.#s = new Scanner(text);
  }

  module(): PtxModule {
    const s = this.#s;
    if (!s.accept('.version')) throw s.expected('`.version`, with which PTX begins');
    if (!s.atNumber) throw s.expected('a version number');
    const version = s.next();
    const functions = new Map<string, PtxFunction>();
    const variables: Variable[] = [];
    let target = '';
    let demotesDoubles = false;
    let addressBits: 32 | 64 | undefined;
    while (s.token) {
      if (this.#skipAnnotation()) continue;
      if (s.accept('.target')) {
        const names = s.separated(() => s.name());
        demotesDoubles ||= names.includes('map_f64_to_f32');
        target = names.find((name) => /^(sm|compute)_/.test(name)) ?? target;
      } else if (s.accept('.address_size')) {
        if (s.token !== '32' && s.token !== '64') throw s.expected('32 or 64');
        addressBits = s.next() === '32' ? 32 : 64;
      } else if (s.accept('.alias')) {
        const [alias, original] = s.listUntil(';', () => s.name());
        const aliased = functions.get(original ?? '');
        if (aliased) functions.set(alias!, aliased);
      } else {
        while (LINKAGES.has(s.token)) s.next();
        if (s.token === '.entry' || s.token === '.func') {
          const parsed = this.#function();
          const isDefined = functions.get(parsed.name)?.body;
          if (isDefined && parsed.body) throw new Refusal(`\`${parsed.name}\` is defined twice`, parsed.at);
          if (!isDefined) functions.set(parsed.name, parsed);
        } else if (SPACES.has(s.token)) {
          for (const declared of this.#declarations()) if (declared.kind === 'variable') variables.push(declared);
        } else throw s.expected('a function or a variable');
      }
    }
    // Before `.address_size` existed, only the parameters showed it.
    const isWide = [...functions.values()].some(({ params }) => params.some(({ type }) => type === 'u64'));
    return { version, target, addressBits: addressBits ?? (isWide ? 64 : 32), demotesDoubles, functions, variables };
  }

  /** Debugging information and hints, which change no result. */
  #skipAnnotation(): boolean {
    const s = this.#s;
    if (s.accept('.pragma')) s.listUntil(';', () => s.next());
    else if (s.accept('.file')) {
      s.count();
      s.separated(() => s.next());
    } else if (s.accept('.loc')) {
      do {
        if (s.atName && s.next() === 'function_name') this.#operand();
        while (s.atNumber) s.next();
      } while (s.accept(','));
    } else if (s.accept('.section')) this.#skipPast('}');
    else return false;
    return true;
  }

  #skipPast(token: string): void {
    const s = this.#s;
    while (s.token && s.token !== token) s.next();
    s.expect(token);
  }

  #within<T>(parse: () => T): T {
    const outer = this.#scope;
    this.#scope = newScope(outer);
    const result = this.#s.nested(parse);
    this.#scope = outer;
    return result;
  }

  #function(): PtxFunction {
    const s = this.#s;
    const isEntry = s.next() === '.entry';
    const parameters = () => (s.accept('(') ? s.listUntil(')', () => this.#declarator(this.#specifiers())).flat() : []);
    return this.#within(() => {
      const results = isEntry ? [] : parameters();
      const at = s.here;
      const name = s.name();
      const params = parameters();
      const directives = new Map<string, number[]>();
      while (s.atDirective && !SPACES.has(s.token) && !LINKAGES.has(s.token) && !/^\.(func|entry)$/.test(s.token)) {
        if (!this.#skipAnnotation()) directives.set(s.next().slice(1), s.atNumber ? s.separated(() => s.count()) : []);
      }
      const body: Instruction[] | undefined = s.accept('{') ? [] : undefined;
      if (body) this.#statements(body);
      else if (!s.accept(';') && !s.atDirective) throw s.expected('`{` or `;`');
      return { name, isEntry, params, results, directives, body, at };
    });
  }

  #specifiers() {
    const s = this.#s;
    if (!SPACES.has(s.token)) throw s.expected('a state space, such as `.param`');
    const space = s.next().slice(1).replace('tex', 'global') as Space | 'reg';
    const found = { space, type: '', lanes: 1, align: 0, isPointer: false };
    while (s.atDirective) {
      const at = s.here;
      const word = s.next().slice(1);
      if (word === 'align') {
        const align = s.count();
        if (!Number.isInteger(Math.log2(align))) throw new Refusal('an alignment must be a power of two', at);
        if (!found.isPointer) found.align = align;
      } else if (word === 'attribute') this.#skipPast(')');
      else if (word === 'ptr') found.isPointer = true;
      else if (word === 'v2' || word === 'v4') found.lanes = Number(word[1]);
      else if (TYPE_BITS.has(word) || OPAQUE_TYPES.has(word)) found.type = word;
      else if (!found.isPointer || !SPACES.has(`.${word}`)) throw new Refusal(`\`.${word}\` is not a type`, at);
    }
    if (!found.type) throw s.expected('a type');
    return found;
  }

  #declarations(): (Register | Variable)[] {
    const specifiers = this.#specifiers();
    return this.#s.listUntil(';', () => this.#declarator(specifiers)).flat();
  }

  #declarator(specifiers: { space: Space | 'reg'; type: string; lanes: number; align: number; isPointer: boolean }) {
    const s = this.#s;
    const { space, type, lanes, isPointer } = specifiers;
    const at = s.here;
    const name = s.name();
    let declared: Register | Variable;
    if (space === 'reg') {
      const registerType = lanes > 1 ? `v${lanes}.${type}` : type;
      if (s.accept('<')) {
        this.#scope.ranges.set(name, { count: s.count(), type: registerType });
        s.expect('>');
        return [];
      }
      declared = { kind: 'register', name, type: registerType };
    } else {
      const size = Math.ceil((TYPE_BITS.get(type) ?? 64) / 8);
      const lengths: number[] = [];
      for (; s.accept('['); s.expect(']')) lengths.push(s.token === ']' ? 0 : s.count());
      const initializer = s.accept('=') ? this.#initializer([...lengths, ...(lanes > 1 ? [lanes] : [])]) : undefined;
      const bytes = lengths.reduce((a, b) => a * b, lanes * size) || (initializer?.length ?? 0) * size;
      if (!(bytes < 2 ** 48)) throw pastLimit(`the size of \`${name}\``, 2 ** 48, at);
      if ((initializer?.length ?? 0) * size > bytes) throw new Refusal(`\`${name}\` has too many initial values`, at);
      const align = specifiers.align || size * lanes;
      const isArray = lengths.length > 0 || lanes > 1;
      declared = { kind: 'variable', name, space, type, isArray, bytes, align, isPointer, initializer, at };
    }
    this.#scope.names.set(name, declared);
    return [declared];
  }

  #initializer(lengths: readonly number[]): (Immediate | Name)[] {
    const s = this.#s;
    const at = s.here;
    if (s.accept('{')) {
      const rowLength = lengths.slice(1).reduce((a, b) => a * b, 1);
      const rows = s.listUntil('}', () => this.#initializer(lengths.slice(1)));
      if (rowLength > 1 && rowLength * rows.length > PTX_LIMITS.tableBytes) {
        throw pastLimit('the size of a nested initialiser', PTX_LIMITS.tableBytes, at);
      }
      const zero: Immediate = { kind: 'integer', value: 0n };
      return rows.flatMap((row) => row.concat(Array(Math.max(rowLength - row.length, 0)).fill(zero)));
    }
    const name = s.atName ? s.token : undefined;
    const value = name ? undefined : s.immediate();
    if (value && s.token !== '(') return [value];
    // An address, perhaps under `generic()` or a byte mask.
    while (s.token && !/^[,;}]$/.test(s.token)) s.next();
    return [{ kind: 'name', name: name ?? 'a mask', scope: this.#scope }];
  }

  /** Up to and including the closing brace. */
  #statements(body: Instruction[]): void {
    const s = this.#s;
    while (!s.accept('}')) {
      if (s.accept(';') || this.#skipAnnotation()) continue;
      if (s.accept('{')) this.#within(() => this.#statements(body));
      else if (SPACES.has(s.token) || s.accept('.extern')) this.#declarations();
      else this.#labelOrInstruction(body);
    }
  }

  #labelOrInstruction(body: Instruction[]): void {
    const s = this.#s;
    const { start } = s;
    const guard = s.accept('@') ? this.#predicate() : undefined;
    if (!s.atName) throw s.expected('an instruction');
    const opcode = s.next();
    if (!guard && s.accept(':')) {
      const scope = this.#scope;
      if (scope.names.has(opcode)) throw new Refusal(`\`${opcode}\` is declared twice`, s.spanFrom(start));
      if (s.accept('.callprototype') || s.accept('.calltargets')) this.#skipPast(';');
      const targets = s.accept('.branchtargets')
        ? s.listUntil(';', (): Name => ({ kind: 'name', name: s.name(), scope }))
        : undefined;
      scope.names.set(opcode, { kind: 'label', position: body.length, targets });
      return;
    }
    const modifiers: string[] = [];
    while (s.atDirective) modifiers.push(s.next().slice(1));
    const operands = s.listUntil(';', () =>
      opcode === 'call' && s.accept('(') ? this.#group('list', ')') : this.#operand(),
    );
    body.push({ opcode, modifiers, operands, guard, at: s.spanFrom(start) });
  }

  #group(kind: 'vector' | 'list', close: string): Operand {
    return { kind, items: this.#s.listUntil(close, () => this.#operand()) };
  }

  #predicate(): Operand {
    return this.#s.accept('!') ? { kind: 'not', items: [this.#named()] } : this.#named();
  }

  #named(): Operand {
    const s = this.#s;
    let name = s.name();
    while (s.atDirective && s.spanFrom(0).end === s.start) name += s.next();
    const known = lookUp(name, this.#scope);
    return known && known.kind !== 'label' ? known : { kind: 'name', name, scope: this.#scope };
  }

  #operand(): Operand {
    const s = this.#s;
    if (s.accept('[')) {
      const items = s.listUntil(']', () => this.#operand());
      const [only] = items;
      if (!only || items.length > 1) return { kind: 'coordinates', items };
      return only.kind === 'sum' ? { ...only, kind: 'address' } : { kind: 'address', items: [only], offset: 0 };
    }
    const isVector = s.accept('{');
    if (!isVector && s.token !== '!' && (!s.atName || s.token === 'WARP_SZ')) return s.immediate();
    const first = isVector ? this.#group('vector', '}') : this.#predicate();
    if (s.accept('|')) return { kind: 'pair', items: [first, this.#named()] };
    if (s.token === '+' || s.token === '-') return { kind: 'sum', items: [first], offset: s.integer() };
    if (first.kind !== 'variable' || !s.accept('[')) return first;
    const offset = (s.integer() * (TYPE_BITS.get(first.type) ?? 64)) / 8;
    s.expect(']');
    return { kind: 'sum', items: [first], offset };
  }
}

export const parsePtx = (text: string): PtxModule => new Parser(text).module();
