import { type Rate, SURVEY, type SurveyName } from '@lockstep-gpu/benchmarks';

export interface Machine {
  readonly backend: string;
  readonly device: string;
  readonly driver: string;
}

export type Measurement = { readonly workload: SurveyName; readonly backend: string; readonly device: string } & (
  | ({ readonly status: 'pass'; readonly unit: string } & Rate)
  | { readonly status: 'fail'; readonly reason: string }
);

const PREFIXES = ['', 'k', 'M', 'G', 'T', 'P'];

/** A launch is known by its cost, and the rest by their rates. */
export function figureOf(measurement: Measurement): string {
  if (measurement.status === 'fail') return 'failed';
  const { workload, milliseconds, unit } = measurement;
  if (workload === 'launch') return `${Number((1000 * milliseconds).toPrecision(3))} µs`;
  const rate = Number(measurement.rate.toPrecision(3));
  const power = Math.max(0, Math.floor(Math.log10(rate) / 3));
  const [figure, prefix] = [(rate / 1000 ** power).toPrecision(3), PREFIXES[power]];
  return unit === 'keys/s' ? `${figure}${prefix} ${unit}` : `${figure} ${prefix}${unit}`;
}

/** Each of one workload's rates, as a share of the best. */
export function sharesOf(row: readonly Measurement[]): number[] {
  const rates = row.map((measurement) => (measurement.status === 'pass' ? measurement.rate : 0));
  return rates.map((rate) => rate && rate / Math.max(...rates));
}

export const aboutOf = ([first]: readonly Measurement[]): string => SURVEY[first!.workload].about;
export const sizeOf = (measurement: Measurement): string => (measurement.status === 'pass' ? measurement.size : '');
