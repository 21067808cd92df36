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
const ANSWER_MILLISECONDS = 15_000;
const SLOWEST_BYTES_PER_MILLISECOND = 32;
const DELETES_AT_ONCE = 16;

/** An answer must begin soon after the request could have been sent. Its body then has the rest of the request's time. */
async function fetchPromptly(url: string | URL | Request, request: RequestInit = {}): Promise<Response> {
  const bytes = (request.body as Uint8Array | undefined)?.byteLength ?? 0;
  const wait = ANSWER_MILLISECONDS + bytes / SLOWEST_BYTES_PER_MILLISECOND;
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error(`no answer within ${Math.round(wait / 1000)} s`)), wait);
  request.signal?.addEventListener('abort', () => silence.abort(request.signal?.reason));
  try {
    return await fetch(url, { ...request, redirect: 'error', signal: silence.signal });
  } finally {
    clearTimeout(timer);
  }
}

/** `path` is the bucket's name, and then any prefix. Requests go to the endpoint alone. */
export async function openBucket(path: string, { endpoint, ...credentials }: Bucket): Promise<Store> {
  const [bucket, ...folders] = path.split('/').filter(Boolean);
  const prefix = folders.map((folder) => `${folder}/`).join('');
  const s3 = new S3mini({
    ...credentials,
    endpoint: `${new URL(endpoint).origin}/${bucket}`,
    requestAbortTimeout: REQUEST_MILLISECONDS,
    fetch: fetchPromptly,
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
