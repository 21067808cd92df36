/** Pages that stand alone in one file. Users' text goes only into text nodes, which the DOM escapes. */
import { parseHTML } from 'linkedom';
import { printable } from './terminal.ts';

export const { document } = parseHTML('<html></html>');

type Content = Element | string | false | readonly Content[];

const nodesOf = (content: Content): (Element | string)[] =>
  content === false
    ? []
    : typeof content === 'string'
      ? [printable(content)]
      : 'tagName' in content
        ? [content]
        : content.flatMap(nodesOf);

export function element(tag: string, attributes: Readonly<Record<string, string>>, ...content: Content[]): Element {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const node of nodesOf(content)) made.append(node);
  return made;
}

export const headingRow = (headings: readonly string[]): Element =>
  element(
    'thead',
    {},
    element(
      'tr',
      {},
      headings.map((heading) => element('th', {}, heading)),
    ),
  );

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; } h2 { font-size: 1.2rem; margin-top: 2rem; } h3 { font-size: 1rem; margin: 1rem 0 .3rem; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .6rem; text-align: left; vertical-align: top; border-bottom: 1px solid #8884; }
th { position: sticky; top: 0; background: Canvas; }
td:first-child, h3 { overflow-wrap: break-word; }
pre { margin: 0; padding: .6rem .8rem; background: #8882; border-radius: 4px; overflow-x: auto; }
form { display: flex; flex-wrap: wrap; gap: 1rem; align-items: center; margin-bottom: .6rem; }
input, select { font: inherit; padding: .2rem .4rem; }
a { color: inherit; }
.pass { color: light-dark(#176f37, #5fd38a); }
.skip { color: light-dark(#8a5c00, #e6b84f); }
.fail { color: light-dark(#c21f2b, #ff7b84); font-weight: 600; }`;

/** `title` and `script` are the command's own, never a user's. */
export function page(title: string, content: readonly Content[], script = ''): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>${title}</title>
<style>${STYLE}</style>
${element('main', {}, element('h1', {}, title), content).outerHTML}
${script && `<script>${script}</script>\n`}</html>
`;
}
