/** The `build` script of every published package. */
import { buildPackage } from './build-package.ts';
import { packageIn } from './workspace.ts';

await buildPackage(packageIn(process.cwd()));
