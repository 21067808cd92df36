/** What WebGPU's own transfers cannot do: touch part of a word, or copy within one buffer. */
import { declareWords, type Shader } from './wgsl/emit.ts';

export const COPY_GROUP_SIZE = 256;

const storage = (binding: number, name: string, access: string) =>
  `@group(0) @binding(${binding}) var<storage, ${access}> ${name}: array<u32>;`;

/** Takes a mask and some bits, and sets those bits of the word that holds the range's first byte. */
const patch: Shader = {
  bindings: { words: 3, storage: [{ buffer: 0, writable: true }], tables: [] },
  code: `${declareWords(3)}
${storage(1, 'destination', 'read_write')}

@compute @workgroup_size(1)
fn main() {
  let word = words[0].z / 4;
  destination[word] = (destination[word] & ~words[0].x) | words[0].y;
}`,
};

/** Takes a length, and copies that many bytes from the second range to the first. Each word has one writer. */
function copy(inPlace: boolean): Shader {
  const source = inPlace ? 'destination' : 'source';
  const buffers = inPlace ? [0] : [0, 1];
  return {
    bindings: { words: 3, storage: buffers.map((buffer) => ({ buffer, writable: buffer === 0 })), tables: [] },
    code: `${declareWords(3)}
${storage(1, 'destination', 'read_write')}
${inPlace ? '' : storage(2, 'source', 'read')}

@compute @workgroup_size(${COPY_GROUP_SIZE})
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
  let start = words[0].y;
  let end = start + words[0].x;
  for (var word = start / 4 + id.x; word <= (end - 1) / 4; word += groups.x * ${COPY_GROUP_SIZE}) {
    let first = max(word * 4, start);
    let count = min(word * 4 + 4, end) - first;
    let byte = first - start + words[0].z;
    var bits = ${source}[byte / 4] >> (byte % 4 * 8);
    if (byte % 4 + count > 4) { bits |= ${source}[byte / 4 + 1] << (32 - byte % 4 * 8); }
    if (count < 4) { bits = insertBits(destination[word], bits, first % 4 * 8, count * 8); }
    destination[word] = bits;
  }
}`,
  };
}

export const BYTE_SHADERS = { patch, copy: copy(false), copyInPlace: copy(true) };
