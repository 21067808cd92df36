/** The worker that checks a module and prints its kernel. It needs no GPU. */
import { emitKernel } from '@lockstep-gpu/core';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import loadStripper from '@swc/wasm-typescript-esm';
import { expose } from 'comlink';
import type { Picture } from '../picture.ts';
import { throwProblem } from '../problem.ts';
import { prepare } from './prepare.ts';
import { evaluate, type Script } from './script.ts';

export type Listings = Record<'wgsl' | 'ptx' | 'opencl', string>;

const stripperLoaded = loadStripper();
let picture: Picture;

const inspector = {
  async ready(): Promise<void> {
    await stripperLoaded;
  },

  async load(text: string): Promise<Script> {
    const script = prepare(text);
    picture = await evaluate(script);
    return script;
  },

  /** The code for the module that was loaded last. */
  print(): Listings {
    const { kernel, groupSize } = picture;
    try {
      return {
        wgsl: emitKernel(kernel, webgpu, { groupSize }),
        ptx: emitKernel(kernel, cuda, { groupSize }),
        opencl: emitKernel(kernel, opencl, { groupSize }),
      };
    } catch (error) {
      throwProblem(error);
    }
  },
};

export type Inspector = typeof inspector;
expose(inspector);
