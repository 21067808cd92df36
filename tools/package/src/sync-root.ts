/** Copies the packages' outside dependencies into the root's manifest. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { outsideDependencies, ROOT } from './workspace.ts';

const path = join(ROOT, 'package.json');
const manifest = JSON.parse(readFileSync(path, 'utf8'));
manifest.dependencies = outsideDependencies();
for (const name of Object.keys(manifest.dependencies)) delete manifest.devDependencies[name];
writeFileSync(path, `${JSON.stringify(manifest, undefined, 2)}\n`);
