import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'shell-quote';
import { expect, test, vi } from 'vitest';
import { program } from '../../../packages/cli/src/program.ts';
import { nodesOf, PAGES, placeOf, ROOT } from './pages.ts';

/** The words of each command in a shell script. */
function commandsIn(script) {
  const tokens = script
    .replaceAll('\\\n', ' ')
    .split('\n')
    .flatMap((line) => [...parse(line, (name) => `$${name}`), { op: ';' }]);
  const commands = [[]];
  for (const token of tokens) {
    const word = typeof token === 'string' ? token : token.pattern;
    if (word === undefined) commands.push([]);
    else commands.at(-1).push(word);
  }
  return commands;
}

/** What follows `name` in each command of the manual that has it. */
const callsOf = (name) =>
  PAGES.flatMap((page) =>
    nodesOf(page, 'code')
      .filter(({ lang }) => lang === 'sh')
      .flatMap((block) =>
        commandsIn(block.value)
          .filter((words) => words.includes(name))
          .map((words) => [placeOf(page, block), words.slice(words.indexOf(name) + 1)]),
      ),
  );

for (const command of program.commands) command.action(() => {});
for (const [, [assignment]] of callsOf('export')) vi.stubEnv(...assignment.split('='));

test.each(callsOf('lockstep'))('%s: lockstep %s parses', (_, args) => {
  program.parse(args, { from: 'user' });
});

test('every script that the manual gives pnpm exists', () => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const known = [...Object.keys(scripts), 'install', '--filter'];
  expect(callsOf('pnpm@12').filter(([, [script]]) => !known.includes(script))).toEqual([]);
});
