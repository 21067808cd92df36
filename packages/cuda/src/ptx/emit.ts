/** Prints a lowered kernel as PTX. */
import {
  type Body,
  type Break,
  contains,
  findFencedResults,
  type If,
  type IrKernel,
  type Labelled,
  operandsOf,
  type Return,
  resultsOf,
  type Statement,
  visit,
} from '@lockstep-gpu/compiler';
import type { Target } from '@lockstep-gpu/core';
import {
  CLASSES,
  COMMIT_COPIES_TEXT,
  type Lines,
  printTileProduct,
  STOP_LOOK,
  TYPES,
  Writer,
  waitCopiesText,
} from '@lockstep-gpu/native';
import { architectureFor, TILE_ENGINE } from '../architectures.ts';
import { replaceConstantDivision } from './division.ts';
import { printCopy, printMatrixLoad, printMma } from './matrix.ts';
import { Memories } from './memory.ts';
import { printOp } from './ops.ts';
import { Scopes } from './scopes.ts';
import { TENSOR_MAP_BYTES, tensorMapsOf } from './tensor-copies.ts';

const SPECIAL_REGISTERS = { localId: '%tid', groupId: '%ctaid' } as const;
/** Lanes past the end of the group count as having exited, so the full mask suits a partly empty subgroup too. */
const ALL_LANES = '0xffffffff';
const LAST_LANE = 31;

const soleJump = ([first]: Body): Break | Return | undefined =>
  first?.kind === 'break' || first?.kind === 'return' ? first : undefined;
const fallsThrough = (body: Body) => !soleJump(body.slice(-1));

class KernelPrinter {
  readonly w = new Writer();
  readonly memories: Memories;
  readonly #scopes = new Scopes(this.w);
  readonly #sm: number;
  readonly #copies: boolean;
  readonly #exits = new Map<number, string>();
  readonly #used = new Set<number>();
  readonly #fenced: ReadonlySet<number>;
  #tileProducts = 0;

  constructor(kernel: IrKernel, sm: number) {
    this.#sm = sm;
    this.#copies = contains(kernel.body, ({ kind }) => kind === 'copy');
    this.#fenced = findFencedResults(kernel);
    this.memories = new Memories(this.w, this.#scopes, kernel, sm);
    visit(kernel.body, (statement) => {
      for (const value of operandsOf(statement)) if (value.kind === 'register') this.#used.add(value.id);
    });
    this.#body(kernel.body);
    if (fallsThrough(kernel.body)) this.w.emit('ret');
  }

  #body(body: Body, preheader?: Lines): void {
    this.#scopes.within(preheader, () => {
      for (const statement of body) {
        this.#statement(statement);
        for (const result of resultsOf(statement)) this.#scopes.define(result);
      }
    });
  }

  #statement(s: Statement): void {
    const { w, memories } = this;
    switch (s.kind) {
      case 'op':
        printOp(w, s, this.#sm);
        break;
      case 'builtin':
        w.emit('mov.u32', s.result, `${SPECIAL_REGISTERS[s.name]}.${'xyz'[s.axis]}`);
        break;
      case 'argument':
        w.emit(`ld.param.${TYPES[s.result.type]}`, s.result, `[arguments+${memories.pointerBytes + 4 * s.word}]`);
        break;
      case 'declare':
      case 'set':
        w.emit(`mov.${CLASSES[s.variable.type]}`, w.name(s.variable), s.value);
        break;
      case 'get':
        w.emit(`mov.${CLASSES[s.variable.type]}`, s.result, w.name(s.variable));
        break;
      case 'load':
        memories.load(s);
        break;
      case 'store':
        memories.store(s);
        break;
      case 'atomic':
        memories.atomic(s, s.result !== undefined && this.#used.has(s.result.id));
        break;
      case 'barrier':
        w.emit('bar.sync', 0);
        break;
      case 'shuffle':
        if (this.#fenced.has(s.result.id)) w.emit('bar.warp.sync', ALL_LANES);
        w.emit('shfl.sync.idx.b32', s.result, w.inRegister(s.value), s.lane, LAST_LANE, ALL_LANES);
        break;
      case 'ballot':
        if (this.#fenced.has(s.result.id)) w.emit('bar.warp.sync', ALL_LANES);
        w.emit('vote.sync.ballot.b32', s.result, w.inRegister(s.condition), ALL_LANES);
        break;
      case 'tileProduct':
        printTileProduct(w, s, memories.surroundingsOf(s, this.#tileProducts++));
        break;
      case 'mma':
        printMma(w, s, this.#sm);
        break;
      case 'matrixLoad':
        printMatrixLoad(w, memories, s);
        break;
      case 'copy':
        printCopy(w, memories, s);
        break;
      case 'commitCopies':
      case 'waitCopies':
        if (this.#copies) w.emit(s.kind === 'waitCopies' ? waitCopiesText(s.pending) : COMMIT_COPIES_TEXT);
        break;
      case 'if':
        this.#if(s);
        break;
      case 'block':
      case 'loop':
        this.#labelled(s);
        break;
      case 'break':
        w.emit('bra', this.#exits.get(s.label)!);
        break;
      case 'return':
        w.emit('ret');
        break;
      default:
        throw new Error(`PTX has no ${s.kind}: the kernel was not lowered for this target`);
    }
  }

  #if({ condition, consequent, alternate }: If): void {
    const { w } = this;
    const swapped = consequent.length === 0 || (!soleJump(consequent) && soleJump(alternate) !== undefined);
    const [first, second] = swapped ? [alternate, consequent] : [consequent, alternate];
    const jump = soleJump(first);
    if (jump) {
      w.when(condition, !swapped, () => this.#statement(jump));
      this.#body(second);
      return;
    }
    const otherwise = w.label();
    const end = second.length > 0 && fallsThrough(first) ? w.label() : undefined;
    w.when(condition, swapped, () => w.emit('bra', otherwise));
    this.#body(first);
    if (end) w.emit('bra', end);
    w.place(otherwise);
    this.#body(second);
    if (end) w.place(end);
  }

  #labelled({ kind, label, body }: Labelled): void {
    const { w } = this;
    const exit = w.label();
    this.#exits.set(label, exit);
    if (kind === 'block') {
      this.#body(body);
    } else {
      const preheader = w.reserve();
      const top = w.label();
      w.place(top);
      this.#body(body, preheader);
      if (fallsThrough(body)) w.emit('bra', top);
    }
    w.place(exit);
  }
}

/** The entry is `lockstep_kernel`. Its first parameter holds the buffers' addresses, then the argument words. */
export function emitPtx(kernel: IrKernel, target: Target): string {
  const { sm, ptxVersion: oldest } = architectureFor(target.architecture);
  const looks = kernel.stopBuffer !== undefined && sm >= STOP_LOOK.leastSm;
  const ptxVersion = looks && Number(oldest) < Number(STOP_LOOK.ptxVersion) ? STOP_LOOK.ptxVersion : oldest;
  const { w, memories } = new KernelPrinter(replaceConstantDivision(kernel), sm);
  const mapBytes = tensorMapsOf(kernel).length * TENSOR_MAP_BYTES;
  const parameters = [
    `.param .align 8 .b8 arguments[${memories.pointerBytes + 4 * kernel.argumentWords}]`,
    ...(mapBytes ? [`.param .align 64 .b8 tensor_maps[${mapBytes}]`] : []),
  ];
  return [
    `.version ${mapBytes ? TILE_ENGINE.ptxVersion : ptxVersion}`,
    `.target sm_${sm}${mapBytes ? 'a' : ''}`,
    '.address_size 64',
    '',
    ...memories.globals,
    `.visible .entry lockstep_kernel(${parameters.join(', ')})`,
    `.reqntid ${kernel.groupSize.join(', ')}`,
    ...(kernel.occupancy > 0 ? [`.minnctapersm ${kernel.occupancy}`] : []),
    '{',
    w.text(),
    '}',
    '',
  ].join('\n');
}
