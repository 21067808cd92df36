import type { Case } from './case.ts';
import { atomicCases } from './cases/atomics.ts';
import { bufferCases } from './cases/buffers.ts';
import { controlFlowCases } from './cases/control-flow.ts';
import { conversionCases } from './cases/conversions.ts';
import { failureCases } from './cases/failures.ts';
import { floatCases } from './cases/floats.ts';
import { fragmentCases } from './cases/fragments.ts';
import { functionCases } from './cases/functions.ts';
import { groupCases } from './cases/groups.ts';
import { integerCases } from './cases/integers.ts';
import { irOperationCases } from './cases/ir-operations.ts';
import { launchCases } from './cases/launches.ts';
import { libraryBalanceCases } from './cases/library-balance.ts';
import { libraryElementwiseCases } from './cases/library-elementwise.ts';
import { libraryFftCases } from './cases/library-fft.ts';
import { libraryGroupCases } from './cases/library-group.ts';
import { libraryLargeCases } from './cases/library-large.ts';
import { libraryMatmulCases } from './cases/library-matmul.ts';
import { libraryMergeCases } from './cases/library-merge.ts';
import { libraryMergeGroupCases } from './cases/library-merge-group.ts';
import { libraryScanCases } from './cases/library-scan.ts';
import { librarySegmentCases } from './cases/library-segments.ts';
import { librarySelectCases } from './cases/library-select.ts';
import { libraryShapeCases } from './cases/library-shapes.ts';
import { limitCases } from './cases/limits.ts';
import { mathsCases } from './cases/maths.ts';
import { numberRuleCases } from './cases/number-rules.ts';
import { randomNumberCases } from './cases/random-numbers.ts';
import { refusalCases } from './cases/refusals.ts';
import { runtimeCases } from './cases/runtime.ts';
import { subgroupCases } from './cases/subgroups.ts';
import { tileProductCases } from './cases/tile-product.ts';
import { typeCases } from './cases/types.ts';
import { variableCases } from './cases/variables.ts';

/** Every case. The cases of a batch stand together. */
export const suite: readonly Case[] = [
  ...libraryMatmulCases,
  ...libraryElementwiseCases,
  ...libraryShapeCases,
  ...libraryGroupCases,
  ...libraryScanCases,
  ...librarySelectCases,
  ...libraryMergeGroupCases,
  ...libraryMergeCases,
  ...librarySegmentCases,
  ...libraryBalanceCases,
  ...libraryFftCases,
  ...libraryLargeCases,
  ...tileProductCases,
  ...integerCases,
  ...floatCases,
  ...mathsCases,
  ...conversionCases,
  ...irOperationCases,
  ...numberRuleCases,
  ...controlFlowCases,
  ...functionCases,
  ...variableCases,
  ...typeCases,
  ...groupCases,
  ...atomicCases,
  ...subgroupCases,
  ...fragmentCases,
  ...randomNumberCases,
  ...refusalCases,
  ...bufferCases,
  ...launchCases,
  ...failureCases,
  ...limitCases,
  ...runtimeCases,
];

/** The suite without its thorough cases. */
export const quickSuite: readonly Case[] = suite.filter(({ thorough }) => !thorough);
