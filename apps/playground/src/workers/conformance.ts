/** The worker that runs the conformance suite. The page fetches it only when asked to. */
import { quickSuite, type Result, Runner, selectCases, suite } from '@lockstep-gpu/conformance';
import { webgpu } from '@lockstep-gpu/webgpu';
import { expose } from 'comlink';

let cases = suite;
let runner: Runner | undefined;

const conformance = {
  ready(): void {},

  /** Gives the addresses of the cases that `run` counts from 0. */
  select(filter: string, isThorough: boolean): string[] {
    cases = selectCases(isThorough ? suite : quickSuite, filter);
    return cases.map(({ address }) => address);
  },

  async run(index: number): Promise<Result> {
    runner ??= await Runner.open(webgpu);
    return runner.run(cases[index]!);
  },
};

export type Conformance = typeof conformance;
expose(conformance);
