#!/usr/bin/env node
// An old Node must get as far as the version check, so nothing imported here may name a newer built-in.
import module from 'node:module';
import { ConfigError } from './config/config-error.ts';
import { restartWithLeanHeap } from './serve/lean-heap.ts';

if (Number.parseInt(process.versions.node, 10) < 24) {
  process.stderr.write(`a2a-gateway needs Node 24 or later, and this is ${process.versions.node}.\n`);
  process.exit(2);
}

module.enableCompileCache();
const args = process.argv.slice(2);
try {
  // The server starts without loading the other commands, and they without loading the server.
  if (args.join(' ') === 'serve') {
    restartWithLeanHeap();
    await (await import('./serve/serve.ts')).serve();
  } else await (await import('./cli/run-command.ts')).runCommand(args);
} catch (error) {
  const { CliError, reportFailure } = await import('@a2a-gateway/cli');
  reportFailure(error instanceof ConfigError ? new CliError('usage', error.message) : error);
}

// A third party's handler may have left a timer running, so the exit is explicit, once the output has drained.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
process.exit();
