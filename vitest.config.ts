import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { quickStartEnv, quickStartFlag } from './testbed/src/process/quick-start.ts';

const ignored = ['**/node_modules/**', '**/dist/**', '.cache/**', 'bundle/**'];
const live = '**/*.live.test.ts';
const frameworks = '**/*.frameworks.test.ts';
const realServers = { exclude: ignored, testTimeout: 180_000, hookTimeout: 900_000 };

export default defineConfig({
  ssr: { resolve: { conditions: ['@a2a-gateway/source'] } },
  test: {
    execArgv: [quickStartFlag],
    env: quickStartEnv,
    expect: { poll: { timeout: 20_000, interval: 20 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'default',
          include: ['**/*.test.ts'],
          exclude: [...ignored, live, frameworks],
          // Most tests wait on other processes, so more files than cores run well at once.
          maxWorkers: Math.min(availableParallelism() + 1, 8),
          testTimeout: 60_000,
          hookTimeout: 120_000,
        },
      },
      { extends: true, test: { name: 'live', include: [live], maxWorkers: 2, ...realServers } },
      { extends: true, test: { name: 'frameworks', include: [frameworks], fileParallelism: false, ...realServers } },
    ],
  },
});
