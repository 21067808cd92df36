import { threadsIn } from '@lockstep-gpu/compiler';
import { Group, type Launch, type Watcher } from '../program.ts';
import { PendingCopies } from './copies.ts';
import { coordinatesOf, Findings, type SanitizerError, type Touch } from './findings.ts';
import type { Site } from './regions.ts';
import { AccessKind, type Shadow } from './shadow.ts';

/** A group that polls in this many tanks of fuel, and changes no buffer meanwhile, is taken to wait for ever. */
const SPIN_LIMIT = 1024;

/** A running group whose every access is checked. Its methods throw the first fault that they find. */
export class WatchedGroup implements Watcher {
  /** Whether a starved group has come to the point where it is held. */
  holding = false;
  readonly #launch: Launch;
  readonly #sites: readonly (Site | undefined)[];
  readonly #findings: Findings;
  readonly #group: Group;
  readonly #sharedShadows: ReadonlySet<Shadow>;
  readonly #threads: number;
  readonly #copies = new PendingCopies();
  #number = 0;
  #starved = false;
  /** Barriers passed so far that order shared memory, and buffers. */
  #sharedEpoch = 0;
  #bufferEpoch = 0;
  /** Kept until the next barrier: if another thread writes the element before that, the real fault is the race. */
  #unwrittenRead: Touch | undefined;
  /** The latest poll in this tank of fuel, and the word that it found. */
  #poll: Touch | undefined;
  #polledWord = 0;
  #fruitlessTanks = 0;

  constructor(launch: Launch, sites: readonly (Site | undefined)[]) {
    this.#launch = launch;
    this.#sites = sites;
    this.#findings = new Findings(launch);
    this.#group = new Group(launch.program, this).bind(launch);
    this.#sharedShadows = new Set(
      sites.flatMap((site) => (site?.region.space === 'shared' ? [site.region.shadow!] : [])),
    );
    this.#threads = threadsIn(launch.program.kernel.groupSize);
  }

  get finished(): boolean {
    return this.#group.finished;
  }

  start(number: number, starved: boolean): void {
    this.#number = number;
    this.#starved = starved;
    this.#fruitlessTanks = 0;
    this.#poll = undefined;
    this.#copies.clear();
    for (const shadow of this.#sharedShadows) shadow.clear();
    this.#group.start(...coordinatesOf(number, this.#launch.groups));
  }

  release(): void {
    this.#starved = false;
    this.holding = false;
  }

  /** As `Group.advance`. */
  advance(fuel: number): number {
    const left = this.#group.advance(fuel);
    if (this.#group.roundEnded) this.#endRound();
    return left;
  }

  /** To be called whenever the fuel has run out. */
  checkProgress(starved: number | undefined): void {
    if (this.#poll && ++this.#fruitlessTanks > SPIN_LIMIT) this.#fail(this.#findings.spin(this.#poll, starved));
    this.#settlePoll();
  }

  access(number: number, thread: number, index: number): void {
    const site = this.#sites[number];
    if (!site) return;
    const { region, kind } = site;
    const { writers, cellBytes } = region;
    const group = this.#number;
    const start = index * site.stride + site.offset;
    const end = start + site.bytes;
    if (start < 0 || end > region.byteLength) {
      const byte = start < 0 ? start : Math.max(start, region.byteLength);
      this.#fail(this.#findings.outOfRange({ site, byte, group, thread }));
    }

    const copy = region.space === 'shared' && this.#copies.find(region, start, end);
    if (copy) this.#fail(this.#findings.unawaited(copy, { site, byte: Math.max(start, copy.byte), group, thread }));
    this.#checkRaces(number, thread, start);
    if (site.access.kind === 'store' && site.access.async)
      this.#copies.start({ site, byte: start, group, thread, number });

    if (writers) {
      const writer = 1 + (region.space === 'shared' ? group : group * this.#threads + thread);
      for (let byte = start; byte < end; byte += cellBytes) {
        const cell = thread * region.cellsPerThread + byte / cellBytes;
        if (site.reads && writers[cell] !== writer) this.#unwrittenRead ??= { site, byte, group, thread };
        if (kind <= AccessKind.atomicWrite) writers[cell] = writer;
      }
    }

    if (kind === AccessKind.atomicWrite || kind === AccessKind.atomicRead) this.holding = this.#starved;
    if (site.polls) {
      this.#settlePoll();
      this.#poll = { site, byte: start, group, thread };
      this.#polledWord = wordAt(this.#poll);
    } else if (kind === AccessKind.write && region.space === 'buffer') this.#fruitlessTanks = 0;
  }

  commitCopies(thread: number): void {
    this.#copies.commit(thread);
  }

  /** A copy may write as late as this, so other threads need a barrier after it. */
  waitCopies(thread: number, pending: number): void {
    for (const { number, byte } of this.#copies.wait(thread, pending)) this.#checkRaces(number, thread, byte);
  }

  #checkRaces(number: number, thread: number, start: number): void {
    const site = this.#sites[number]!;
    const { region, kind } = site;
    const { shadow, cellBytes } = region;
    if (!shadow) return;
    const group = this.#number;
    const epoch = region.space === 'shared' ? this.#sharedEpoch : this.#bufferEpoch;
    for (let byte = start; byte < start + site.bytes; byte += cellBytes) {
      const rival = shadow.touch((region.byteOffset + byte) / cellBytes, kind, group, epoch, thread, number);
      if (!rival) continue;
      const rivalSite = this.#sites[rival.site]!;
      const rivalByte = region.byteOffset + byte - rivalSite.region.byteOffset;
      const race = this.#findings.race({ ...rival, site: rivalSite, byte: rivalByte }, { site, byte, group, thread });
      if (this.#unwrittenRead?.site.region === region) throw race;
      this.#fail(race);
    }
  }

  #settlePoll(): void {
    if (this.#poll && wordAt(this.#poll) !== this.#polledWord) this.#fruitlessTanks = 0;
    this.#poll = undefined;
  }

  #endRound(): void {
    const { resumeAt, waiting } = this.#group;
    const { waitsAt } = this.#launch.program;
    const collective = waiting ? waitsAt[resumeAt[0]!] : undefined;
    const stray = waiting ? resumeAt.findIndex((place) => place !== resumeAt[0]) : -1;
    if (stray >= 0) {
      const stops = [0, stray].map((thread) => ({ thread, at: waitsAt[resumeAt[thread]!] }));
      this.#fail(this.#findings.divergence(this.#number, stops));
    }
    if (collective && collective.kind !== 'barrier') return;
    this.#reportUnwrittenRead();
    if (!collective) return;
    this.#sharedEpoch++;
    if (collective.scope === 'all') this.#bufferEpoch++;
    this.holding = this.#starved;
  }

  #reportUnwrittenRead(): void {
    if (this.#unwrittenRead) throw this.#findings.unwritten(this.#unwrittenRead);
  }

  /** An earlier read of unwritten memory is the likelier cause. */
  #fail(error: SanitizerError): never {
    this.#reportUnwrittenRead();
    throw error;
  }
}

const wordAt = ({ site: { region }, byte }: Touch): number => region.contents![(region.byteOffset + byte) / 4]!;
