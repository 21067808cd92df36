import pMap from 'p-map';

/** Stops at the first failure, and rejects only once no call is under way that could undo a clean-up. */
export async function mapAndSettle<A, B>(
  items: readonly A[],
  map: (item: A, index: number) => Promise<B>,
  concurrency: number,
): Promise<B[]> {
  const started: Promise<B>[] = [];
  try {
    return await pMap(items, (item, index) => (started[index] = map(item, index)), { concurrency });
  } finally {
    await Promise.allSettled(started);
  }
}
