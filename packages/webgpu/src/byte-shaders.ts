/** What WebGPU's own transfers cannot do: touch part of a word, copy within one buffer, or copy at full speed. */
import { declareWords, type Shader } from './wgsl/emit.ts';

export const COPY_GROUP_SIZE = 256;

const storage = (binding: number, name: string, access: string, element = 'u32') =>
  `@group(0) @binding(${binding}) var<storage, ${access}> ${name}: array<${element}>;`;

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

/** Each word has one writer, which keeps the bytes of it that lie outside the range. */
const copyBytes = (source: string) => `let first = max(i * 4, start);
    let count = min(i * 4 + 4, end) - first;
    let byte = first - start + words[0].z;
    var bits = ${source}[byte / 4] >> (byte % 4 * 8);
    if (byte % 4 + count > 4) { bits |= ${source}[byte / 4 + 1] << (32 - byte % 4 * 8); }
    if (count < 4) { bits = insertBits(destination[i], bits, first % 4 * 8, count * 8); }
    destination[i] = bits;`;

const copyVector = (source: string) => `destination[i] = ${source}[i - start / 16 + words[0].z / 16];`;

/** Takes a length, and copies that many bytes from the second range to the first, `unit` bytes a thread. */
function copy(unit: 4 | 16, inPlace: boolean): Shader {
  const element = unit === 16 ? 'vec4<u32>' : 'u32';
  const buffers = inPlace ? [0] : [0, 1];
  return {
    bindings: { words: 3, storage: buffers.map((buffer) => ({ buffer, writable: buffer === 0 })), tables: [] },
    code: `${declareWords(3)}
${storage(1, 'destination', 'read_write', element)}
${inPlace ? '' : storage(2, 'source', 'read', element)}

@compute @workgroup_size(${COPY_GROUP_SIZE})
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
  let start = words[0].y;
  let end = start + words[0].x;
  for (var i = start / ${unit} + id.x; i <= (end - 1) / ${unit}; i += groups.x * ${COPY_GROUP_SIZE}) {
    ${(unit === 16 ? copyVector : copyBytes)(inPlace ? 'destination' : 'source')}
  }
}`,
  };
}

export const BYTE_SHADERS = {
  patch,
  copy4: copy(4, false),
  copy16: copy(16, false),
  copyInPlace4: copy(4, true),
  copyInPlace16: copy(16, true),
};
