import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import GithubSlugger from 'github-slugger';
import { toString as textOf } from 'mdast-util-to-string';
import { expect, test } from 'vitest';
import { nodesOf, PAGES, placeOf, ROOT } from './pages.ts';

function anchorsOf(page) {
  const slugger = new GithubSlugger();
  return nodesOf(page, 'heading').map((heading) => slugger.slug(textOf(heading)));
}

const ANCHORS = new Map(PAGES.map((page) => [page.path, anchorsOf(page)]));
const LINKS = PAGES.flatMap((page) =>
  nodesOf(page, ['link', 'image', 'definition'])
    .filter(({ url }) => !URL.canParse(url))
    .map((link) => {
      const [file, anchor] = decodeURI(link.url).split('#');
      const to = file ? posix.join(posix.dirname(page.path), file) : page.path;
      return { from: page.path, to, anchor, text: `${placeOf(page, link)} ${link.url}` };
    }),
);

test('every relative link and anchor resolves', () => {
  const resolves = ({ to, anchor }) => (anchor ? ANCHORS.get(to)?.includes(anchor) : existsSync(join(ROOT, to)));
  expect(LINKS.filter((link) => !resolves(link)).map(({ text }) => text)).toEqual([]);
});

test('the README lists every page of the manual and every app', () => {
  const listed = LINKS.filter(({ from }) => from === 'README.md').map(({ to }) => to);
  const pages = PAGES.map(({ path }) => path).filter((path) => /^(docs|apps)\//.test(path));
  expect(pages.filter((path) => !listed.includes(path))).toEqual([]);
});
