import { lockstep } from './index.ts';

const plugin: typeof lockstep.vite = lockstep.vite;
export default plugin;
