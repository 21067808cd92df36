/** Works out the integers in WGSL's attributes, since the reflection library takes neither expressions nor overrides. */
type Constants = Readonly<Record<string, number>>;

const ATTRIBUTE = /@\s*(workgroup_size|size|align|group|binding)\s*\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)/g;
const DECLARATION = /(?:@id\((\d+)\)\s*)?\b(const|override)\s+([\p{L}\w]+)\s*(?::\s*(\w+)\s*)?(?:=([^;]*))?;/gu;
const MOST_STEPS = 1000;
/** From the loosest to the tightest. */
const OPERATORS: readonly Readonly<Record<string, (a: number, b: number) => number>>[] = [
  { '<<': (a, b) => a * 2 ** b, '>>': (a, b) => Math.floor(a / 2 ** b) },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => Math.trunc(a / b), '%': (a, b) => a % b },
];

/** `code` has no comments. What is not plain integer arithmetic becomes `onUnknown`'s error. */
export function foldAttributes(code: string, constants: Constants, onUnknown: (attribute: string) => Error): string {
  const values = new Map<string, string>();
  for (const [, id, keyword, name, type = 'u32', value = '?'] of code.matchAll(DECLARATION)) {
    const isSet = keyword === 'override' && Object.hasOwn(constants, id ?? name!);
    // A name that is declared twice may be a function's own.
    const isKnown = !values.has(name!) && /^[iu]32$/.test(type) && !(isSet && /\./.test(value));
    values.set(name!, !isKnown ? '?' : isSet ? String(constants[id ?? name!]) : value);
  }

  let steps = 0;
  function evaluate(text: string): number {
    const tokens = (text.match(/[\p{L}\w]+|<<|>>|\S/gu) ?? []).reverse();
    function operand(level: number): number {
      const operators = OPERATORS[level];
      if (operators) {
        let value = operand(level + 1);
        while (Object.hasOwn(operators, tokens.at(-1) ?? ''))
          value = operators[tokens.pop()!]!(value, operand(level + 1));
        return value;
      }
      const token = tokens.pop() ?? '';
      if (++steps > MOST_STEPS) return Number.NaN;
      if (token === 'u32' || token === 'i32') return operand(level);
      if (values.has(token)) return evaluate(values.get(token)!);
      if (token !== '(')
        return /^(\d+|0x[\da-f]+)[iu]?$/i.test(token) ? Number(token.replace(/[iu]$/, '')) : Number.NaN;
      const value = operand(0);
      return tokens.pop() === ')' ? value : Number.NaN;
    }
    const value = operand(0);
    return tokens.length === 0 ? value : Number.NaN;
  }

  return code.replace(ATTRIBUTE, (whole, name: string, list: string) => {
    steps = 0;
    const integers = list.replace(/,\s*$/, '').split(',').map(evaluate);
    if (!integers.every((value) => value >= 0 && value < 2 ** 31)) throw onUnknown(whole);
    return `@${name}(${integers.join(', ')})${whole.replace(/[^\n]/g, '')}`;
  });
}
