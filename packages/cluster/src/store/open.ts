import { ArgumentError } from '@lockstep-gpu/core';
import pRetry from 'p-retry';
import { MalformedJobError, messageWithout, StoreError } from '../errors.ts';
import { openFolder } from './folder.ts';
import type { Bucket } from './s3.ts';
import type { Store } from './store.ts';

/** What is left out comes from the environment. */
export type S3Options = { readonly [Name in keyof Bucket]?: string | undefined };

const VARIABLES = {
  endpoint: 'AWS_ENDPOINT_URL',
  region: 'AWS_REGION',
  accessKeyId: 'AWS_ACCESS_KEY_ID',
  secretAccessKey: 'AWS_SECRET_ACCESS_KEY',
} as const;

/** About three seconds in all. */
const RETRIES = { retries: 5, minTimeout: 100 };
/** No part can be empty or dots, so no key leaves the store. */
const KEY = /^[\w-]+(\/[\w-]+)*$/;

function bucketOf(options: S3Options): Bucket {
  const setting = (name: keyof Bucket, usual?: string) => {
    const value = (options[name] || process.env[VARIABLES[name]] || usual)?.trim();
    if (!value) throw new ArgumentError(`an s3:// store needs ${VARIABLES[name]}, or the option s3.${name}`);
    return value;
  };
  const endpoint = setting('endpoint');
  if (!/^https?:\/\/[^/@?#]+\/?$/.test(endpoint) || !URL.canParse(endpoint)) {
    throw new ArgumentError('the S3 endpoint must be like https://host:port, with no path, name or password');
  }
  const [accessKeyId, secretAccessKey] = [setting('accessKeyId'), setting('secretAccessKey')];
  return { endpoint, region: setting('region', 'us-east-1'), accessKeyId, secretAccessKey };
}

/** The same store, which checks keys, rides out brief faults, and reports the rest as a `StoreError`. */
function guarded(store: Store, secrets: readonly string[]): Store {
  async function run<T>(verb: string, key: string, action: () => Promise<T>): Promise<T> {
    if (!KEY.test(key)) throw new MalformedJobError(`${JSON.stringify(key.slice(0, 200))} is not a valid key`);
    const attempt = () =>
      action().catch((error) => {
        throw new StoreError(`cannot ${verb} ${key} in ${store.name}: ${messageWithout(secrets, error)}`);
      });
    return pRetry(attempt, RETRIES);
  }
  return {
    name: store.name,
    put: (key, bytes) => run('write', key, () => store.put(key, bytes)),
    get: (key, mostBytes) => run('read', key, () => store.get(key, mostBytes)),
    list: (folder) => run('list', folder, () => store.list(folder)),
    remove: (folder) => run('remove', folder, () => store.remove(folder)),
  };
}

/** `place` is a folder, or s3://bucket/prefix. */
export async function openStore(place: string, options: S3Options = {}): Promise<Store> {
  const path = /^s3:\/\/([\w.-]+(\/[^@?#]*)?)$/.exec(place)?.[1];
  if (!path && place.includes('://')) {
    throw new ArgumentError('the store must be a folder, or s3://bucket/prefix with no name or password in it');
  }
  const bucket = path ? bucketOf(options) : undefined;
  const secrets = bucket ? [bucket.secretAccessKey, bucket.accessKeyId] : [];
  const opening = bucket ? (await import('./s3.ts')).openBucket(path!, bucket) : openFolder(place);
  const store = await opening.catch((error) => {
    throw new StoreError(`cannot open the store ${place}: ${messageWithout(secrets, error)}`);
  });
  return guarded(store, secrets);
}
