import { lockstep } from './index.ts';

const plugin: typeof lockstep.webpack = lockstep.webpack;
export default plugin;
