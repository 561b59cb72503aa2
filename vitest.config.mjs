import { defineConfig } from 'vitest/config';

// vitest itself needs Node 20.19. It starts its workers from `process.execPath`, so the tests can run on an older one.
if (process.env.TEST_NODE) process.execPath = process.env.TEST_NODE;

const project = (name, include, isolation) => ({
  test: {
    name,
    include,
    env: { ISOLATION: isolation },
    testTimeout: 60_000,
    server: { deps: { external: [/\/dist\//] } },
  },
});

const api = ['__test__/api/*.test.mjs', '__test__/parity/*.test.mjs'];

export default defineConfig({
  test: {
    projects: [
      project('thread', api, 'thread'),
      project('process', api, 'process'),
      project('host', ['__test__/host/*.test.mjs'], 'thread'),
      project('worker', ['__test__/worker/*.test.mjs'], 'thread'),
    ],
  },
});
