import type { OpenStore } from './store.ts';

/** Browsers keep compiled shaders themselves. */
export const openStore: OpenStore = () => undefined;
