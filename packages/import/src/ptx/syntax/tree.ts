/** A PTX module as it was written, with its names resolved. */
import type { Span } from '@lockstep-gpu/compiler';

/** The width of each type that can be declared or named by an instruction. */
export const TYPE_BITS: ReadonlyMap<string, number> = new Map([
  ...[8, 16, 32, 64].flatMap((bits) => ['b', 'u', 's'].map((kind) => [kind + bits, bits] as const)),
  ...Object.entries({ pred: 1, f16: 16, bf16: 16, f16x2: 32, bf16x2: 32, f32: 32, f64: 64, b128: 128 }),
]);

export interface Register {
  readonly kind: 'register';
  readonly name: string;
  readonly type: string;
}

export type Space = 'global' | 'const' | 'shared' | 'local' | 'param';

/** Anything with an address. */
export interface Variable {
  readonly kind: 'variable';
  readonly name: string;
  readonly space: Space;
  readonly type: string;
  readonly isArray: boolean;
  /** 0 for an array of unstated length. */
  readonly bytes: number;
  readonly align: number;
  /** Declared `.ptr`. */
  readonly isPointer: boolean;
  /** The leading elements; the rest are zero. A `name` stands for an address. */
  readonly initializer: readonly (Immediate | Name)[] | undefined;
  readonly at: Span;
}

export type Immediate =
  | { readonly kind: 'integer'; readonly value: bigint }
  | { readonly kind: 'float'; readonly type: 'f32' | 'f64'; readonly bits: bigint };

/** A label, a function or a special register. Labels may be declared after their use, somewhere in `scope`. */
export interface Name {
  readonly kind: 'name';
  readonly name: string;
  readonly scope: Scope;
}

export type Operand =
  | Register
  | Variable
  | Immediate
  | Name
  | { readonly kind: 'not'; readonly items: readonly [Operand] }
  /** `[base+offset]` and `base+offset` */
  | { readonly kind: 'address' | 'sum'; readonly items: readonly [base: Operand]; readonly offset: number }
  /** `{a, b}`, `a|b`, `(a, b)` and `[a, b]` */
  | { readonly kind: 'vector' | 'pair' | 'list' | 'coordinates'; readonly items: readonly Operand[] };

export interface Instruction {
  readonly opcode: string;
  /** Without their dots. */
  readonly modifiers: readonly string[];
  readonly operands: readonly Operand[];
  readonly guard?: Operand | undefined;
  readonly at: Span;
}

export interface Label {
  readonly kind: 'label';
  /** The index of the instruction that follows it. */
  readonly position: number;
  /** For a `.branchtargets` table. */
  readonly targets?: readonly Name[];
}

export interface Scope {
  readonly parent: Scope | undefined;
  readonly names: Map<string, Register | Variable | Label>;
  /** By prefix, for declarations such as `%r<9>`. */
  readonly ranges: Map<string, { readonly count: number; readonly type: string }>;
}

export interface PtxFunction {
  readonly name: string;
  readonly isEntry: boolean;
  readonly params: readonly (Register | Variable)[];
  readonly results: readonly (Register | Variable)[];
  /** Such as `reqntid`, with their numbers. */
  readonly directives: ReadonlyMap<string, readonly number[]>;
  /** Absent for a declaration. */
  readonly body: readonly Instruction[] | undefined;
  readonly at: Span;
}

export interface PtxModule {
  readonly version: string;
  readonly target: string;
  readonly addressBits: 32 | 64;
  /** The target has no f64, and says `map_f64_to_f32`. */
  readonly demotesDoubles: boolean;
  readonly functions: ReadonlyMap<string, PtxFunction>;
  readonly variables: readonly Variable[];
}

/** The registers, variables, names and numbers in an operand. */
export const leavesIn = (operand: Operand): readonly Operand[] =>
  'items' in operand ? operand.items.flatMap(leavesIn) : [operand];

export const mapLeaves = (operand: Operand, map: (leaf: Operand) => Operand): Operand =>
  'items' in operand
    ? ({ ...operand, items: operand.items.map((item) => mapLeaves(item, map)) } as Operand)
    : map(operand);
