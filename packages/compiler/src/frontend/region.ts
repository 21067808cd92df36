/** A stretch of the kernel that is read as one: a branch, a loop, an inlined call or an unrolled iteration. */
export class Region {
  readonly parent: Region | undefined;
  /** Whether run-time values decide how often its statements run. One that is left early learns so as it closes. */
  isRunTime: boolean;
  isClosed = false;

  constructor(parent?: Region, isRunTime = false) {
    this.parent = parent;
    this.isRunTime = isRunTime;
  }

  /** Whether the construct being read can be reached without having run what was read here. */
  get mayBeSkipped(): boolean {
    return this.isClosed && (this.isRunTime || (this.parent?.mayBeSkipped ?? false));
  }

  /** Whether a run-time branch or loop lies between `outer` and this. */
  isRunTimeWithin(outer: Region): boolean {
    return this !== outer && (this.isRunTime || (this.parent?.isRunTimeWithin(outer) ?? false));
  }
}
