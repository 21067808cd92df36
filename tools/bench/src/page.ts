import { readFileSync, writeFileSync } from 'node:fs';

const PAGE = new URL('../../../docs/performance.md', import.meta.url);

/** Replaces what stands between `<!-- name -->` and `<!-- /name -->` on the performance page. */
export function writeSection(name: string, text: string): void {
  const between = new RegExp(`(<!-- ${name} -->\\n)[\\s\\S]*(<!-- /${name} -->)`);
  const page = readFileSync(PAGE, 'utf8');
  if (!between.test(page)) throw new Error(`docs/performance.md has no section marked <!-- ${name} -->`);
  writeFileSync(
    PAGE,
    page.replace(between, (_, open, close) => `${open}${text}\n${close}`),
  );
}
