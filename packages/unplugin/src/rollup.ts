import { lockstep } from './index.ts';

const plugin: typeof lockstep.rollup = lockstep.rollup;
export default plugin;
