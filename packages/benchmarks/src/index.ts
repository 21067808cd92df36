export * from './benchmark.ts';
export { transformBenchmark } from './fft.ts';
export { matmulBenchmark } from './matmul.ts';
export { measure, measureChecked, median } from './measure.ts';
export * from './passes.ts';
export * from './primitives.ts';
export { type Rate, SURVEY, type SurveyName, survey } from './survey.ts';
