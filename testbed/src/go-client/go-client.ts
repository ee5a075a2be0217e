import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Builds a client on the official Go SDK with the machine's `go`, and gives the program's path. */
export async function buildGoClient(): Promise<string> {
  const program = join(import.meta.dirname, '../../../.cache/a2a-go-client');
  await promisify(execFile)('go', ['build', '-buildvcs=false', '-o', program, '.'], { cwd: import.meta.dirname });
  return program;
}
