/**
 * The printer that C-like targets share. It prints one line a statement and leaves the rest to the driver's compiler.
 * Names come from ids (`r` registers, `v` variables, `m` memories), so nothing a user wrote reaches the code.
 */
import { operandType } from '../ir/ops.ts';
import { isFloat, isSigned } from '../ir/scalars.ts';
import type { Body, IrFunction, IrKernel, Op, Register, Statement, Value } from '../ir/types.ts';
import { resultsOf } from '../ir/walk.ts';
import {
  COMMON_OPS,
  type Dialect,
  type Field,
  type OpTable,
  type OptionalPrimitive,
  type Primitive,
  type Spell,
} from './dialect.ts';
import { flattenExits } from './exits.ts';
import { expandGuards } from './guards.ts';

/** What generated code calls a memory. */
export const memoryName = (id: number): string => `m${id}`;

const INDENT = '  ';
const LANES = ['x', 'y', 'z', 'w'];
const functionName = (name: string) => `f_${name}`;
const resultsName = (name: string) => `Results_${name}`;
const fieldName = (index: number) => `result${index}`;

class Printer {
  readonly #dialect: Dialect;
  readonly #ops: OpTable;
  #lines: string[] = [];
  #indent = '';
  #functionName = '';

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
    this.#ops = { ...COMMON_OPS, ...dialect.ops };
  }

  /** The lines of a body, indented once. */
  print(body: Body): string {
    this.#lines = [];
    this.#nested(body);
    return this.#lines.join('\n');
  }

  printFunction({ name, params, results, body }: IrFunction): string {
    const dialect = this.#dialect;
    const fields = results.map((type, i): Field => [fieldName(i), dialect.type(type)]);
    const signature = dialect.signature(
      functionName(name),
      params.map((param) => [this.#spell(param), dialect.type(param.type)]),
      fields.length === 1 ? fields[0]![1] : resultsName(name),
    );
    this.#functionName = name;
    const struct = fields.length === 1 ? '' : `${dialect.struct(resultsName(name), fields)}\n`;
    return `${struct}${signature} {\n${this.print(body)}\n}`;
  }

  readonly #spell: Spell = (value: Value) =>
    value.kind === 'register' ? `r${value.id}` : this.#dialect.literal(value);

  #line(text: string): void {
    this.#lines.push(this.#indent + text);
  }

  #nested(body: Body): void {
    const outer = this.#indent;
    this.#indent += INDENT;
    for (const statement of body) this.#statement(statement);
    this.#indent = outer;
  }

  #define(result: Register, expression: string): void {
    this.#line(`${this.#dialect.constant(this.#spell(result), this.#dialect.type(result.type))} = ${expression};`);
  }

  /** Gives names to the results of an expression, which is a vector or a struct of type `whole` if it has several. */
  #unpack(results: readonly Register[], expression: string, whole: () => string, part: (i: number) => string): void {
    const [first] = results;
    if (!first) this.#line(`${expression};`);
    else if (results.length === 1) this.#define(first, expression);
    else {
      this.#line(`${this.#dialect.constant(`t${first.id}`, whole())} = ${expression};`);
      for (const [i, result] of results.entries()) this.#define(result, `t${first.id}.${part(i)}`);
    }
  }

  #op({ op, args, result }: Op): string {
    const operand = operandType(op, args);
    const family = isFloat(operand) ? 'float' : isSigned(operand) ? 'signed' : operand;
    const template = this.#ops[`${op}.${operand}`] ?? this.#ops[`${op}.${family}`] ?? this.#ops[op];
    if (!template) throw new Error(`cannot print ${op}.${operand}: the kernel was not lowered for this target`);
    return template(args.map(this.#spell), { operand, result: result.type });
  }

  #primitive(statement: Primitive | OptionalPrimitive): void {
    const print = this.#dialect.primitives[statement.kind] as (s: typeof statement, spell: Spell) => string;
    const results = resultsOf(statement);
    const vector = () => this.#dialect.type(results[0]!.type, results.length);
    this.#unpack(results, print(statement, this.#spell), vector, (i) => LANES[i]!);
  }

  #statement(s: Statement): void {
    const dialect = this.#dialect;
    const spell = this.#spell;
    switch (s.kind) {
      case 'op':
        this.#define(s.result, this.#op(s));
        break;
      case 'declare':
        this.#line(`${dialect.variable(`v${s.variable.id}`, dialect.type(s.variable.type))} = ${spell(s.value)};`);
        break;
      case 'get':
        this.#define(s.result, `v${s.variable.id}`);
        break;
      case 'set':
        this.#line(`v${s.variable.id} = ${spell(s.value)};`);
        break;
      case 'call': {
        const expression = `${functionName(s.callee)}(${s.args.map(spell).join(', ')})`;
        this.#unpack(s.results, expression, () => resultsName(s.callee), fieldName);
        break;
      }
      case 'if':
        this.#line(`if (${spell(s.condition)}) {`);
        this.#nested(s.consequent);
        if (s.alternate.length) this.#line('} else {');
        this.#nested(s.alternate);
        this.#line('}');
        break;
      case 'block':
      case 'loop': {
        const [open, close] = s.kind === 'loop' ? dialect.loop(s.label, spell) : dialect.block;
        this.#line(open);
        this.#nested(s.body);
        this.#line(close);
        break;
      }
      case 'break':
        this.#line('break;');
        break;
      case 'return': {
        const values = s.values.map(spell);
        const value = values.length > 1 ? dialect.structValue(resultsName(this.#functionName), values) : values[0];
        this.#line(value ? `return ${value};` : 'return;');
        break;
      }
      case 'commitCopies':
      case 'waitCopies':
        if (dialect.primitives[s.kind]) this.#primitive(s);
        break;
      case 'tileProduct':
        // Lowering has put a constant in place of its result.
        this.#line(`${dialect.primitives.tileProduct!(s, this.#spell)};`);
        break;
      case 'spread':
      case 'check':
      case 'log':
      case 'broadcast':
        throw new Error(`cannot print ${s.kind}: the kernel was not lowered`);
      default:
        this.#primitive(s);
    }
  }
}

/** The definitions of a lowered kernel's functions, and the statements of its entry point. */
export function printKernel(kernel: IrKernel, dialect: Dialect): { functions: string[]; body: string } {
  const plain = flattenExits(expandGuards(kernel));
  const printer = new Printer(dialect);
  return { functions: plain.functions.map((callee) => printer.printFunction(callee)), body: printer.print(plain.body) };
}

/** The definitions, by name, that `code` mentions. They may not depend on each other. */
export function definitionsUsedBy(code: string, definitions: Readonly<Record<string, string>>): string[] {
  return Object.keys(definitions).flatMap((name) => (new RegExp(`\\b${name}\\b`).test(code) ? definitions[name]! : []));
}

/** Joins the parts of a source file with blank lines, and the lines of a part that is a list with line breaks. */
export function joinSections(...sections: readonly (string | readonly string[])[]): string {
  const texts = sections.map((section) => (typeof section === 'string' ? section : section.join('\n')));
  return `${texts.filter(Boolean).join('\n\n')}\n`;
}
