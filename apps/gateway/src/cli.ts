#!/usr/bin/env node
import { enableCompileCache } from 'node:module';
import { messageOf } from './config/config-error.ts';

enableCompileCache();

try {
  await (await import('./serve/serve.ts')).serve();
} catch (error) {
  process.stderr.write(`${messageOf(error)}\n`);
  process.exitCode = 1;
}
// A third party's handler may have left a timer running.
process.exit();
