/**
 * V8's defaults let garbage grow to several times the live heap. With these, a loaded gateway takes 240 MB, not 350.
 * Letting the heap grow by only 30% saves 35 MB more, but short tasks then take 20 to 40% more CPU.
 */
const leanFlags = { 'max-semi-space-size': 8, 'heap-growing-percent': 100 };

/**
 * The heap is laid out before any script runs, so this replaces the process with one that has the flags, under the same
 * id. A flag that was given is left as it is.
 */
export function restartWithLeanHeap(): void {
  const { execPath, execArgv, argv, env } = process;
  const given = [...execArgv, env.NODE_OPTIONS].join(' ').replaceAll('_', '-');
  const missing = Object.entries(leanFlags).filter(([name]) => !given.includes(`--${name}`));
  // A parent's channel and a debugger's would be lost, and the permission model may forbid the call.
  const isAttached = process.channel !== undefined || /--inspect|--permission/.test(given);
  if (missing.length === 0 || isAttached || process.platform === 'win32') return;
  const flags = missing.map(([name, value]) => `--${name}=${value}`);
  process.execve?.(execPath, [execPath, ...flags, ...execArgv, ...argv.slice(1)]);
}
