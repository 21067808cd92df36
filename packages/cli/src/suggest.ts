import { closest, distance } from 'fastest-levenshtein';

/** A sentence, after a space, that offers the nearest name. Empty if none is near. */
export function suggest(typed: string, names: readonly string[]): string {
  const wanted = typed.toLowerCase();
  const nearest = closest(wanted, names);
  const isNear = nearest && distance(wanted, nearest.toLowerCase()) <= Math.min(2, wanted.length / 2);
  return isNear ? ` Did you mean ${nearest}?` : '';
}
