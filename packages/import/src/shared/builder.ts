import { Builder, type Op, type Statement, type Value } from '@lockstep-gpu/compiler';

/** A builder that remembers how each register was computed, so that addresses can be taken apart again. */
export class TracingBuilder extends Builder {
  readonly #definitions = new Map<number, Op>();

  override emit(statement: Statement): void {
    if (statement.kind === 'op') this.#definitions.set(statement.result.id, statement);
    super.emit(statement);
  }

  definitionOf(value: Value): Op | undefined {
    return value.kind === 'register' ? this.#definitions.get(value.id) : undefined;
  }
}
