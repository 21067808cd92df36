/** The same text, with each relative link resolved against `url`, which is where the text stands. */
export const withAbsoluteLinks = (markdown: string, url: string): string =>
  markdown.replace(/(?<=\]\()\.\.?\/[^\s)]*/g, (link) => new URL(link, url).href);
