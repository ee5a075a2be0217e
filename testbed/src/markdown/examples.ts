import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { quickStartEnv, quickStartFlag } from '../process/quick-start.ts';

/** The fenced code blocks of one language in a Markdown file. */
export async function examplesIn(file: string, language: string): Promise<string[]> {
  const blocks = (await readFile(file, 'utf8')).matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return [...blocks].filter(([, name]) => name === language).map(([, , code = '']) => code);
}

/** Runs a program that can import what the package can, with `files` beside it. Returns what it printed. */
export async function runExample(
  packageDirectory: string,
  program: string,
  { files = {}, env = {} }: { files?: Record<string, string>; env?: Record<string, string> } = {},
): Promise<string> {
  await mkdir(join(packageDirectory, '.cache'), { recursive: true });
  const cwd = await mkdtemp(join(packageDirectory, '.cache', 'example-'));
  try {
    for (const [name, code] of Object.entries({ ...files, 'main.mjs': program }))
      await writeFile(join(cwd, name), code);
    const args = [quickStartFlag, '--conditions=@a2a-gateway/source', 'main.mjs'];
    const options = { cwd, env: { ...quickStartEnv, ...env }, timeout: 50_000 };
    return (await promisify(execFile)(process.execPath, args, options)).stdout.trim();
  } finally {
    await rm(cwd, { recursive: true });
  }
}
