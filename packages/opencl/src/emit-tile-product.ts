/**
 * Tile products on NVIDIA's sm_90, as inline PTX. OpenCL has no tensor maps, so threads do the copying. Its compiler
 * cannot be asked for the sm_90a that `wgmma` needs either. So the instructions pass through it inside a comment, and
 * the PTX that it gives as its binary is patched and built again.
 */
import {
  type LaunchCount,
  memoryName,
  type Spell,
  TILE_STEP_BYTES,
  type TileOperand,
  type TileProduct,
  tileElementBytes,
} from '@lockstep-gpu/compiler';
import {
  chunkAt,
  depthOf,
  type Panel,
  type Patch,
  printTileProduct,
  type Surroundings,
  skipUnless,
  Writer,
} from '@lockstep-gpu/native';

/** Code that was not patched traps, and does not go on without its sums. */
const [OPENING, CLOSING] = ['trap; /* sm_90a', 'sm_90a */'];

export const TILE_PRODUCT_PATCHES: readonly Patch[] = [
  { from: OPENING, to: '' },
  { from: CLOSING, to: '' },
  { from: '.target sm_90,', to: '.target sm_90a,' },
];

const CHUNK_BYTES = 16;

/** Gives a C expression's value to the PTX, in a register of 32 or 64 bits. */
type Pass = (bits: 32 | 64, expression: string) => string;

const countOf = (pass: Pass, count: LaunchCount) =>
  pass(32, typeof count === 'number' ? `${count >>> 0}u` : `words.w[${count.word}] * ${count.factor >>> 0}u`);

/** Gives a function that starts a thread's copies of one panel. Each eight threads take a row of the stage at a time. */
function panelCopier(w: Writer, pass: Pass, s: TileProduct, panel: Panel, batch: string, thread: string) {
  const int = (opcode: string, ...operands: (string | number)[]) => w.compute('b32', opcode, ...operands);
  const long = (opcode: string, ...operands: (string | number)[]) => w.compute('b64', opcode, ...operands);
  const test = (comparison: string, ...operands: string[]) => w.compute('pred', `setp.${comparison}`, ...operands);
  const [operand, across]: [TileOperand, LaunchCount] = panel.offset === 0 ? [s.a, s.m] : [s.b, s.n];
  const [size, depth, rowsAtOnce] = [tileElementBytes(s), depthOf(s), (2 * s.rows) / 8];
  const [stride, length] = [countOf(pass, operand.stride), countOf(pass, s.k)];
  const [row, chunk] = [int('shr.u32', thread, 3), int('and.b32', thread, 7)];
  const column = int('mul.lo.u32', chunk, CHUNK_BYTES / size);
  const place = int('add.u32', chunkAt(w, row, chunk), panel.offset);

  // Whatever the tile's numbers are, nothing outside the matrices is read.
  const width = int('selp.u32', countOf(pass, across), 0, test('lt.u32', batch, countOf(pass, s.batches)));
  const start = int('min.u32', panel.start, width);
  const wholeBelow = int(
    'selp.u32',
    int('sub.u32', length, depth - 1),
    0,
    test('le.u32', int('add.u32', start, panel.width), width),
  );
  const matrix = long(
    'mad.wide.u32',
    batch,
    countOf(pass, operand.batchStride),
    long('cvt.u64.u32', countOf(pass, operand.offset)),
  );
  const strideBytes = long('mul.wide.u32', stride, size);
  const [outer, inner] = panel.isAlongK ? [int('add.u32', start, row), column] : [row, int('add.u32', start, column)];
  const first = long('mad.wide.u32', outer, stride, long('add.u64', matrix, long('cvt.u64.u32', inner)));
  const origin = long('mad.lo.u64', first, size, pass(64, `(ulong)${memoryName(operand.memory)}`));

  const copies = Array.from({ length: panel.width / rowsAtOnce }, (_, i) => {
    const done = i * rowsAtOnce;
    const down = panel.isAlongK ? done : done % depth;
    return { bytes: done * TILE_STEP_BYTES, down, along: done - down };
  });

  return (stage: string, k: string) => {
    const corner = long('mad.lo.u64', long('cvt.u64.u32', k), panel.isAlongK ? size : strideBytes, origin);
    const target = int('add.u32', stage, place);
    const copyAll = (limit?: (down: number, along: number) => string) => {
      for (const { bytes, down, along } of copies) {
        const source = `[${long('mad.lo.u64', strideBytes, down, corner)}+${along * size}]`;
        w.emit(
          'cp.async.cg.shared.global',
          `[${target}+${bytes}]`,
          source,
          CHUNK_BYTES,
          ...(limit ? [limit(down, along)] : []),
        );
      }
    };
    const end = w.label();
    skipUnless(w, test('lt.s32', k, wholeBelow), () => {
      copyAll();
      w.emit('bra', end);
    });
    const rest = int('sub.u32', length, k);
    const rowsLeft = int('sub.s32', panel.isAlongK ? width : rest, outer);
    const columnsLeft = int('sub.s32', panel.isAlongK ? rest : width, inner);
    copyAll((down, along) => {
      const elements = int('min.s32', int('max.s32', int('sub.s32', columnsLeft, along), 0), CHUNK_BYTES / size);
      return int('selp.u32', int('mul.lo.u32', elements, size), 0, test('gt.s32', rowsLeft, String(down)));
    });
    w.place(end);
  };
}

/** The statement as one `asm`. */
export function tileProductAsm(s: TileProduct, spell: Spell): string {
  const w = new Writer();
  const inputs: { bits: number; expression: string }[] = [];
  const pass: Pass = (bits, expression) => `input${inputs.push({ bits, expression }) - 1}`;
  const around: Surroundings = {
    workspace: pass(32, `(uint)(ulong)${memoryName(s.sums)}`),
    args: s.args.map((arg) => pass(32, spell(arg))),
    count: (count) => countOf(pass, count),
    createCopier(panels, batch, thread) {
      const copiers = panels.map((panel) => panelCopier(w, pass, s, panel, batch, thread));
      const request = (stage: string, barrier: string, k: string) => {
        for (const copy of copiers) copy(stage, k);
        w.emit('cp.async.mbarrier.arrive.noinc.shared::cta.b64', `[${barrier}]`);
      };
      return { isByThreads: true, request };
    },
  };
  printTileProduct(w, s, around);

  // The inputs are copied first, since the writer's registers hide the compiler's.
  const lines = [
    '{',
    ...inputs.map(({ bits }, i) => `.reg .b${bits} input${i}; mov.b${bits} input${i}, %${i};`),
    `${OPENING} {`,
    ...w.text().replaceAll('%', '%%').split('\n'),
    `} ${CLOSING} }`,
  ];
  const text = lines.map((line) => `\n      ${JSON.stringify(`${line.trim()}\n`)}`).join('');
  const operands = inputs.map(({ bits, expression }) => `"${bits === 32 ? 'r' : 'l'}"(${expression})`);
  return `asm volatile(${text}\n      :: ${operands.join(', ')} : "memory")`;
}
