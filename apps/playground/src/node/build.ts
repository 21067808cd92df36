import { rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { buildSite } from './site.ts';

const site = fileURLToPath(new URL('../../dist/site', import.meta.url));
await rm(site, { recursive: true, force: true });
await buildSite(site);
