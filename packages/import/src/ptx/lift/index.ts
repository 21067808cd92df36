import type { Reading } from '../../shared/kernel.ts';
import { isFloatType, typesOf } from '../flow/program.ts';
import { emitStructure } from '../flow/structure.ts';
import type { Plan } from '../plan.ts';
import type { Instruction } from '../syntax/tree.ts';
import { ACCESS_LIFTS } from './accesses.ts';
import { BIT_LIFTS } from './bits.ts';
import { COMPARISON_LIFTS } from './comparisons.ts';
import { CONVERSION_LIFTS } from './conversions.ts';
import { FLOAT_LIFTS } from './floats.ts';
import { INTEGER_LIFTS } from './integers.ts';
import { Machine } from './machine.ts';
import { REPORT_LIFTS } from './reports.ts';
import { type Lifts, Site } from './site.ts';
import { VIDEO_LIFTS } from './video.ts';
import { WARP_LIFTS } from './warps.ts';

const tableOf = (...parts: Lifts[]) => new Map(parts.flatMap((lifts) => Object.entries(lifts)));
const FOR_ANY_TYPE = [ACCESS_LIFTS, BIT_LIFTS, COMPARISON_LIFTS, CONVERSION_LIFTS, REPORT_LIFTS, WARP_LIFTS];
const FOR_INTEGERS = tableOf(...FOR_ANY_TYPE, INTEGER_LIFTS, VIDEO_LIFTS);
const FOR_FLOATS = tableOf(...FOR_ANY_TYPE, FLOAT_LIFTS);

function liftInstruction(machine: Machine, instruction: Instruction): void {
  machine.b.at = instruction.at;
  const site = new Site(machine, instruction);
  const lift = (typesOf(instruction).some(isFloatType) ? FOR_FLOATS : FOR_INTEGERS).get(instruction.opcode);
  if (!lift) throw site.unsupported();
  lift(site);
  site.finish();
}

export function liftKernel(plan: Plan, reading: Reading, keepSubnormals: boolean): void {
  const machine = new Machine(plan, reading, keepSubnormals);
  emitStructure(reading.builder, plan.entry, (node) => {
    const { instructions, condition, at } = node.block;
    machine.startBlock(plan.declarations.get(node) ?? []);
    for (const instruction of instructions) liftInstruction(machine, instruction);
    machine.b.at = at;
    return condition && machine.read(condition, 'pred');
  });
}
