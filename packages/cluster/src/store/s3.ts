import pMap from 'p-map';
import { S3mini } from 's3mini';
import type { Store } from './store.ts';

export interface Bucket {
  readonly endpoint: string;
  readonly region: string;
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
}

const REQUEST_MILLISECONDS = 300_000;
const DELETES_AT_ONCE = 16;

/** `path` is the bucket's name, and then any prefix. Requests go to the endpoint alone. */
export async function openBucket(path: string, { endpoint, ...credentials }: Bucket): Promise<Store> {
  const [bucket, ...folders] = path.split('/').filter(Boolean);
  const prefix = folders.map((folder) => `${folder}/`).join('');
  const s3 = new S3mini({
    ...credentials,
    endpoint: `${new URL(endpoint).origin}/${bucket}`,
    requestAbortTimeout: REQUEST_MILLISECONDS,
    fetch: (url, request) => fetch(url, { ...request, redirect: 'error' }),
  });
  if (!(await s3.listObjects('/', prefix, 1))) throw new Error('there is no such bucket');

  const keysIn = async (folder: string) =>
    ((await s3.listObjects('/', `${prefix}${folder}/`)) ?? []).map(({ Key }) => Key);
  return {
    name: `s3://${path}`,
    async put(key, bytes) {
      await (await s3.putObject(prefix + key, bytes)).arrayBuffer();
    },
    async get(key, mostBytes) {
      const response = await s3.getObjectResponse(prefix + key);
      if (!response) return undefined;
      if (Number(response.headers.get('content-length')) <= mostBytes) {
        return new Uint8Array(await response.arrayBuffer());
      }
      await response.body?.cancel();
      return 'oversized';
    },
    async list(folder) {
      const start = `${prefix}${folder}/`.length;
      return [...new Set((await keysIn(folder)).map((key) => key.slice(start).split('/')[0]!))];
    },
    async remove(folder) {
      await pMap(await keysIn(folder), (key) => s3.deleteObject(key), { concurrency: DELETES_AT_ONCE });
    },
  };
}
