/** The manual's pages, parsed. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { visit } from 'unist-util-visit';

export const ROOT = resolve(import.meta.dirname, '../../..');

const within = (folder) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
const readmes = ['kernels', ...['packages', 'apps', 'tools'].flatMap(within)].map((folder) => `${folder}/README.md`);

export const PAGES = ['README.md', ...within('docs'), ...readmes]
  .filter((path) => path.endsWith('.md') && existsSync(join(ROOT, path)))
  .map((path) => ({ path, tree: fromMarkdown(readFileSync(join(ROOT, path), 'utf8')) }));

export function nodesOf({ tree }, types) {
  const nodes = [];
  visit(tree, types, (node) => void nodes.push(node));
  return nodes;
}

export const placeOf = ({ path }, node) => `${path}:${node.position.start.line}`;
