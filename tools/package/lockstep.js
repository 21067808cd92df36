#!/usr/bin/env node
// The command of an install from git. It is committed, so that it exists even if the install built nothing.
import { existsSync } from 'node:fs';

const main = new URL('../../dist/node_modules/@lockstep-gpu/cli/dist/main.js', import.meta.url);
if (existsSync(main)) {
  await import(main.href);
} else {
  console.error(
    'Lockstep was installed from git with scripts off, so it was not built. Uninstall it, and install it again with',
    '`--ignore-scripts=false`; or install packed tarballs, which need no script.',
  );
  process.exitCode = 1;
}
