/**
 * `#include MACRO`. Only the compiler knows which of a macro's definitions is in force, so each definition leaves a mark,
 * and the include becomes a choice between the files that the definitions can name.
 */
import { Macros } from '../opencl/syntax/macros.ts';
import { spell, type Token, tokenize } from '../opencl/syntax/tokens.ts';
import { ImportError } from '../shared/errors.ts';
import { Refusal } from '../shared/refusal.ts';

const MOST_CHOICES = 256;

export interface Choice {
  /** For an `#if`. */
  readonly condition: string;
  readonly name: string;
}

const tokensOf = (text: string): Token[] => tokenize(text, 0).flat();
const nameOf = (definition: string) => /^\w*/.exec(definition)![0];

export class ComputedIncludes {
  /** What follows `#define`, for every definition of each macro, in any branch. */
  readonly #definitions = new Map<string, Map<string, number>>();
  /** The macros on which some include depends. */
  readonly #marked = new Set<string>();

  /** Grows while a reading finds marks that it should have made earlier. */
  get markCount(): number {
    return this.#marked.size;
  }

  /** Gives the lines that must follow this definition, if any. */
  define(definition: string): string {
    const name = nameOf(definition);
    const known = this.#definitions.get(name) ?? new Map<string, number>();
    this.#definitions.set(name, known);
    if (!known.has(definition)) known.set(definition, known.size + 1);
    if (!this.#marked.has(name)) return '';
    return `\n#undef LOCKSTEP_WHICH_${name}\n#define LOCKSTEP_WHICH_${name} ${known.get(definition)}`;
  }

  choicesFor(operand: string): Choice[] {
    const choices: Choice[] = [];
    const explore = (chosen: ReadonlyMap<string, string>) => {
      const { text, undecided } = this.#expand(operand, chosen);
      if (undecided !== undefined) {
        this.#marked.add(undecided);
        for (const definition of this.#definitions.get(undecided)!.keys())
          explore(new Map(chosen).set(undecided, definition));
        return;
      }
      const tests = [...chosen].map(
        ([macro, definition]) =>
          `defined(${macro}) && LOCKSTEP_WHICH_${macro} == ${this.#definitions.get(macro)!.get(definition)}`,
      );
      const name = /^["<]([^">]+)[">]/.exec(text)?.[1] ?? '';
      if (choices.push({ condition: tests.join(' && '), name }) > MOST_CHOICES)
        throw new ImportError(`\`#include ${operand.trim()}\` can name over ${MOST_CHOICES} files`, [], undefined);
    };
    explore(new Map());
    return choices.filter(({ name }) => name !== '');
  }

  /** With only the chosen definitions. `undecided` is the first other macro that the expansion meets. */
  #expand(operand: string, chosen: ReadonlyMap<string, string>): { text: string; undecided: string | undefined } {
    const macros = new Macros();
    let undecided: string | undefined;
    for (const name of this.#definitions.keys()) {
      macros.defineComputed(name, () => {
        undecided ??= name;
        return '0';
      });
    }
    let text = '';
    try {
      for (const [name, ...rest] of [...chosen.values()].map(tokensOf)) macros.define(name!, rest);
      text = spell(macros.expand(tokensOf(operand)));
    } catch (error) {
      // Definitions that do not go together name no file.
      if (!(error instanceof Refusal)) throw error;
    }
    return { text, undecided };
  }
}
