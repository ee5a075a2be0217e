import { runProgram } from '@a2a-gateway/cli';
import { readEnvironment } from '../config/env-file.ts';
import { version } from '../version.ts';
import { serverCommands } from './server-commands.ts';
import { findTarget, signLocally } from './target.ts';

/** Runs a command with the configuration of this directory. */
export function runCommand(args: readonly string[]): Promise<void> {
  return runProgram(args, {
    version,
    target: findTarget,
    variable: (name) => readEnvironment()[name],
    sign: signLocally,
    commands: serverCommands,
  });
}
