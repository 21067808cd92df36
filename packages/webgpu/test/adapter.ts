import { isRequired } from '../../../test/environment.ts';
import { webgpu } from '../src/index.ts';

/** The first device; undefined, so that tests skip, where there is none and LOCKSTEP_REQUIRE does not name webgpu. */
export const info = await webgpu.devices().then(
  ([first]) => first,
  (error) => {
    if (isRequired('webgpu')) throw error;
  },
);
