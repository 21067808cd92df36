/** What a bundle for browsers gets, so that the backends built on this package can print code there. */
import { BackendUnavailableError } from '@lockstep-gpu/core';

export * from './failures.ts';
export * from './memory.ts';
export * from './ptx.ts';
export * from './ptx-writer.ts';
export * from './tile-engine/index.ts';

function needsNode(): never {
  throw new BackendUnavailableError('a browser cannot reach this driver. Use Node, or the webgpu backend.');
}

export { needsNode as loadAddon, needsNode as openNativeDevice };
