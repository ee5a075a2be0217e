import { fork } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import type { Report } from './runtime.ts';

export interface FunctionOptions {
  /** The module's path. Default: the gateway's Lambda entry, from source. */
  file?: string;
  /** Default: `handler`. */
  handler?: string;
  env: Record<string, string>;
}

/** What a streaming handler has sent so far. */
export interface Streamed {
  statusCode?: number;
  headers?: Record<string, string>;
  body: string;
}

export interface LocalFunction {
  /** Thaws the process, and freezes it as soon as it has answered. A streaming handler gives `streamed`. */
  invoke(event: unknown, options?: { timeoutMs?: number; streamed?: Streamed }): Promise<unknown>;
  kill(): Promise<void>;
}

const gatewayEntry = join(import.meta.dirname, '../../../apps/gateway/src/lambda.ts');

/** One execution environment of a Lambda function. */
export function startLocalFunction({ file, handler = 'handler', env }: FunctionOptions): LocalFunction {
  const child = fork(join(import.meta.dirname, 'runtime.ts'), [file ?? gatewayEntry, handler], {
    cwd: tmpdir(),
    env,
    execArgv: file ? [] : ['--conditions=@a2a-gateway/source'],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  const killNow = (): void => void child.kill('SIGKILL');
  process.once('exit', killNow);

  return {
    async invoke(event, { timeoutMs = 30_000, streamed = { body: '' } } = {}) {
      const answer = Promise.withResolvers<unknown>();
      const decoder = new StringDecoder();
      const receive = (report: Report): void => {
        if ('head' in report) Object.assign(streamed, report.head);
        else if ('chunk' in report) streamed.body += decoder.write(Buffer.from(report.chunk, 'base64'));
        else if ('error' in report) answer.reject(new Error(report.error));
        else answer.resolve(report.result ?? streamed);
      };
      child.kill('SIGCONT');
      child.on('message', receive).send({ event, timeoutMs });
      try {
        return await Promise.race([answer.promise, exited.then(() => Promise.reject(new Error('Runtime exited')))]);
      } finally {
        child.off('message', receive).kill('SIGSTOP');
      }
    },
    async kill() {
      process.off('exit', killNow);
      killNow();
      await exited;
    },
  };
}
