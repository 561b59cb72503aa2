import { defineConfig } from 'vitest/config';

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
