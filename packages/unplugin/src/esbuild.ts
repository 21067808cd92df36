import { lockstep } from './index.ts';

const plugin: typeof lockstep.esbuild = lockstep.esbuild;
export default plugin;
