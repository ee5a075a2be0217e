#!/usr/bin/env node
// An old Node must get as far as the version check, so nothing imported here may name a newer built-in.
import module from 'node:module';
import { CliError, exitCodes } from './cli/exit.ts';
import { safeText } from './cli/terminal.ts';
import { ConfigError, messageOf } from './config/config-error.ts';

function exitCodeFor(error: unknown): number {
  if (error instanceof CliError) return exitCodes[error.kind];
  return error instanceof ConfigError ? exitCodes.usage : exitCodes.failed;
}

if (Number.parseInt(process.versions.node, 10) < 24) {
  process.stderr.write(`a2a-gateway needs Node 24 or later, and this is ${process.versions.node}.\n`);
  process.exit(exitCodes.usage);
}

module.enableCompileCache();
const args = process.argv.slice(2);
try {
  // The server starts without loading the other commands, and they without loading the server.
  if (args.join(' ') === 'serve') {
    const { leanImport } = await import('./lean-import.ts');
    await (await leanImport(() => import('./serve/serve.ts'))).serve();
  } else await (await import('./cli/program.ts')).runProgram(args);
} catch (error) {
  process.stderr.write(`${safeText(messageOf(error))}\n`);
  process.exitCode = exitCodeFor(error);
}

// A third party's handler may have left a timer running, so the exit is explicit, once the output has drained.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
process.exit();
