import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { HttpError } from '../http/http-error.ts';

interface Check {
  password: string;
  hash: string;
  result: PromiseWithResolvers<boolean>;
}

const maxWaiting = 32;
const idleMs = 10_000;

function startThread(): Worker {
  const file = new URL(`./bcrypt-thread${extname(import.meta.url)}`, import.meta.url);
  // Some of the process's own flags, such as --input-type, would stop a thread from starting.
  return new Worker(file, { execArgv: [] });
}

/** Checks passwords against bcrypt hashes, one at a time, in a thread that exists only while it is in use. */
export class PasswordChecker {
  /** By source, in the order of their turns. */
  readonly #lines = new Map<string | undefined, Check[]>();
  #thread: Worker | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #isWorking = false;

  /** Sources take turns. When too many wait, the one with the most gets a 503, so a flood locks nobody else out. */
  matches(password: string, hash: string, source: string | undefined): Promise<boolean> {
    const result = Promise.withResolvers<boolean>();
    this.#lines.set(source, [...(this.#lines.get(source) ?? []), { password, hash, result }]);
    if ([...this.#lines.values()].flat().length > maxWaiting) this.#refuseOne();
    if (!this.#isWorking) void this.#work();
    return result.promise;
  }

  #refuseOne(): void {
    const [source, line] = [...this.#lines].reduce((most, next) => (next[1].length >= most[1].length ? next : most));
    const message = 'Too many logins are waiting. Try again shortly.';
    line.pop()?.result.reject(new HttpError(503, message, { headers: { 'Retry-After': '5' } }));
    if (line.length === 0) this.#lines.delete(source);
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    clearTimeout(this.#idleTimer);
    // The loop also visits what is added, or added again, while it runs.
    for (const [source, [check, ...rest]] of this.#lines) {
      this.#lines.delete(source);
      if (rest.length > 0) this.#lines.set(source, rest);
      if (check) await this.#compare(check).then(check.result.resolve, check.result.reject);
    }
    this.#thread?.unref();
    this.#idleTimer = setTimeout(() => this.#stop(), idleMs).unref();
    this.#isWorking = false;
  }

  async #compare({ password, hash }: Check): Promise<boolean> {
    this.#thread ??= startThread();
    this.#thread.ref();
    this.#thread.postMessage({ password, hash });
    try {
      return (await once(this.#thread, 'message'))[0] === true;
    } catch (error) {
      this.#stop();
      throw error;
    }
  }

  #stop(): void {
    void this.#thread?.terminate();
    this.#thread = undefined;
  }
}
