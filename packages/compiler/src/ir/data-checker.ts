/** Checks of untrusted plain data, which keep track of where in it they are. */
const MAX_I32 = 2 ** 31 - 1;

export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  return value === Object(value) ? `an ${Array.isArray(value) ? 'array' : 'object'}` : String(value);
}

export abstract class DataChecker {
  /** The field and the index of each list that has been entered. */
  protected readonly path: (string | number)[] = [];

  protected abstract fail(cause: string): never;

  /** Such as ` at body[2].consequent[0]`, and empty at the top. */
  protected place(): string {
    const steps = this.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
    return steps.length > 0 ? ` at ${steps.slice(-24).join('').slice(1)}` : '';
  }

  protected expect(holds: unknown, what: string, found: unknown, expected: string): void {
    if (!holds) this.fail(`${what} is ${show(found)}, not ${expected}`);
  }

  protected object(what: string, value: unknown): void {
    this.expect(typeof value === 'object' && value, what, value, 'an object');
  }

  protected list<T>(what: string, value: readonly T[], length?: number): readonly T[] {
    this.expect(Array.isArray(value), what, value, 'an array');
    if (length !== undefined && value.length !== length)
      this.fail(`${what} has ${value.length} entries, not ${length}`);
    return value;
  }

  protected typed(what: string, value: unknown, type: 'string' | 'boolean'): void {
    this.expect(typeof value === type, what, value, `a ${type}`);
  }

  protected integer(what: string, value: number, min: number, max = MAX_I32): void {
    if (Number.isInteger(value) && value >= min && value <= max) return;
    this.fail(`${what} is ${show(value)}, not an integer from ${min} to ${max}`);
  }

  protected oneOf(what: string, value: unknown, allowed: readonly unknown[]): void {
    if (!allowed.includes(value)) this.fail(`${what} is ${show(value)}, not ${allowed.join(' or ')}`);
  }

  protected each<T>(field: string, items: readonly T[], check: (item: T, index: number) => void): void {
    for (const [index, item] of this.list(field, items).entries()) {
      this.path.push(field, index);
      this.object('it', item);
      check(item, index);
      this.path.length -= 2;
    }
  }
}
