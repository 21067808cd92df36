export const volumeOf = (extents: readonly number[]): number => extents.reduce((volume, length) => volume * length, 1);

/** `count` volumes end to end, as an error should show them: a count of 1 is left out. */
export const stacked = (extents: readonly number[], count = 1): readonly number[] =>
  count === 1 ? extents : [...extents, count];
