/**
 * The optional plugin for bundlers.
 * @module unplugin
 */
import path from 'node:path';
import { createUnplugin, type FilterPattern, type UnpluginInstance } from 'unplugin';
import { transform } from './transform.ts';

/** Which modules the plugin reads, and how errors name them. */
export interface Options {
  /** The modules to read. By default, every JavaScript and TypeScript module outside node_modules. */
  readonly include?: FilterPattern;
  readonly exclude?: FilterPattern;
  /** What the paths in errors are relative to. By default, the bundler's root, or else the working directory. */
  readonly root?: string;
}

const SCRIPT = /\.(?:m?[jt]s|[jt]sx)$/;
const NEVER = [/(?:^|[\\/])node_modules[\\/]/, /^\0/];

/** The plugin, with a member for each bundler. */
export const lockstep: UnpluginInstance<Options | undefined, false> = createUnplugin<Options | undefined, false>(
  ({ include, exclude = [], root } = {}) => {
    let bundlerRoot: string | undefined;
    const setRoot = (directory: string | undefined) => {
      bundlerRoot = directory;
    };
    return {
      name: 'lockstep',
      enforce: 'pre',
      vite: { configResolved: (config) => setRoot(config.root) },
      esbuild: { config: (options) => setRoot(options.absWorkingDir) },
      webpack: (compiler) => setRoot(compiler.context),
      transform: {
        filter: { id: { include, exclude: [...NEVER, exclude].flat() } },
        handler(code, id) {
          const file = id.replace(/\?[^\\/]*$/, '');
          if (!SCRIPT.test(file)) return;
          const shown = path.relative(root ?? bundlerRoot ?? '.', file).replaceAll(path.sep, '/');
          const edited = transform(code, shown, (warning) => this.warn(warning));
          if (!edited) return;
          return {
            code: edited.toString(),
            map: edited.generateMap({ source: file, hires: 'boundary', includeContent: true }),
          };
        },
      },
    };
  },
);
