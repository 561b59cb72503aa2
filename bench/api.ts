import { createRequire } from 'node:module';

export type * from '../index.d.ts';

/** The checkout's own build. */
export const api: typeof import('../index.d.ts') = createRequire(import.meta.url)('..');
