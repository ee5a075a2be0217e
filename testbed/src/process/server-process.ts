import { spawn } from 'node:child_process';
import { once } from 'node:events';

export interface ServerProcess {
  /** The first group that `ready` matched, such as the address. */
  announced: string;
  pid: number;
  /** Ends the program and its children, and waits for them. */
  stop(): Promise<void>;
}

/** Starts a program in its own process group, and waits until it prints something that matches `ready`. */
export async function startServerProcess(
  command: string,
  args: readonly string[],
  { cwd, env, ready }: { cwd: string; env: NodeJS.ProcessEnv; ready: RegExp },
): Promise<ServerProcess> {
  const child = spawn(command, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  await once(child, 'spawn');
  // `close` waits for every process that shares the pipes.
  const closed = once(child, 'close');
  const signalGroup = (signal: NodeJS.Signals): void => {
    try {
      process.kill(-(child.pid as number), signal);
    } catch {
      // Already gone.
    }
  };
  const kill = (): void => signalGroup('SIGKILL');
  process.once('exit', kill);
  void closed.then(() => process.off('exit', kill));

  let output = '';
  const announcement = Promise.withResolvers<string>();
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-20_000);
      const match = ready.exec(output);
      if (match) announcement.resolve(match[1] ?? '');
    });
  }
  const startTimer = setTimeout(kill, 240_000);
  const announced = await Promise.race([announcement.promise, closed.then(() => undefined)]);
  clearTimeout(startTimer);
  if (announced === undefined) throw new Error(`${command} did not start:\n${output}`);

  return {
    announced,
    pid: child.pid as number,
    async stop() {
      signalGroup('SIGTERM');
      const stopTimer = setTimeout(kill, 10_000);
      await closed;
      clearTimeout(stopTimer);
    },
  };
}
