/** Runs in the release workflow. On npm a package stands alone, so it must say where the rest of the repository is. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { withAbsoluteLinks } from './readme-links.ts';
import { manifestIn, publishedPackages, ROOT } from './workspace.ts';

const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name, GITHUB_SHA: commit } = process.env;
if (!(server && name && commit)) throw new Error('releases are made by .github/workflows/release.yml');

for (const { directory } of publishedPackages()) {
  const repository = { type: 'git', url: `git+${server}/${name}.git`, directory: relative(ROOT, directory) };
  const manifest = { ...manifestIn(directory), repository };
  writeFileSync(join(directory, 'package.json'), `${JSON.stringify(manifest, undefined, 2)}\n`);

  const readme = join(directory, 'README.md');
  const url = `${server}/${name}/blob/${commit}/${repository.directory}/README.md`;
  writeFileSync(readme, withAbsoluteLinks(readFileSync(readme, 'utf8'), url));
}
