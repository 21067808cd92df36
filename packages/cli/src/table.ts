import Table from 'cli-table3';

const BORDERS = ['top', 'bottom'].flatMap((side) => [side, `${side}-left`, `${side}-mid`, `${side}-right`]);
const RULES = ['left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'];
const chars = { ...Object.fromEntries([...BORDERS, ...RULES].map((name) => [name, ''])), middle: '  ' };
const style = { 'padding-left': 0, 'padding-right': 0, head: [], border: [] };

/** Rows that are printed at different times line up if they are given the same `colWidths`. */
export function table(rows: readonly (readonly string[])[], colWidths: readonly number[] = []): string {
  const layout = new Table({ chars, style, colWidths: [...colWidths] });
  for (const row of rows) layout.push([...row]);
  return layout.toString().replace(/ +$/gm, '');
}
