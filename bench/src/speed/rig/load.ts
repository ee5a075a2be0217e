import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { A2aClient, type Target, userMessage } from '../../client/a2a-client.ts';
import { TaskPicture, type WireEvent } from '../../client/wire.ts';
import { answerOf, clock, type Script, tokenLength } from '../script.ts';
import type { Subject } from './rig.ts';

export type Shape = Omit<Script, 'id'>;
export type Watcher = (picture: TaskPicture, event: WireEvent) => void;

/** Throws unless the task completed with exactly the answer that its script gives. */
export function checkAnswer(picture: TaskPicture, script: Script): void {
  if (picture.state !== 'completed') throw new Error(`Task ${picture.id} is ${picture.state}. ${picture.reason}`);
  if (picture.answer !== answerOf(script)) throw new Error(`Task ${picture.id} has the wrong answer.`);
}

/** Sends scripted tasks. Any refusal or wrong answer throws, which ends the benchmark. */
export class Load implements AsyncDisposable {
  readonly client = new A2aClient({ timeoutMs: 120_000 });
  #scripts = 0;

  script(shape: Shape): Script {
    return { id: ++this.#scripts, ...shape };
  }

  params(script: Script): object {
    return { message: userMessage(randomUUID(), JSON.stringify(script)) };
  }

  /** Returns the task's id. */
  async send(target: Target, script: Script): Promise<string> {
    const picture = new TaskPicture().apply(await this.client.call(target, 'SendMessage', this.params(script)));
    checkAnswer(picture, script);
    return picture.id;
  }

  async stream(target: Target, script: Script, watch?: Watcher): Promise<void> {
    checkAnswer(await this.read(target, 'SendStreamingMessage', this.params(script), watch), script);
  }

  /** Reads a stream to its end, and leaves the checking to the caller. */
  async read(target: Target, method: string, params: object, watch?: Watcher): Promise<TaskPicture> {
    const picture = new TaskPicture();
    await this.client.stream(target, method, params, (event) => {
      picture.apply(event);
      watch?.(picture, event);
    });
    return picture;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.client.close();
  }
}

export function targetOf({ targets }: Subject, caller: number): Target {
  return targets[caller % targets.length] as Target;
}

/** Each caller does one task after another until the time is up. Returns how many were done. */
export async function runCallers(
  { callers, seconds, rampMs = 0 }: { callers: number; seconds: number; rampMs?: number },
  task: (caller: number) => Promise<unknown>,
): Promise<number> {
  let done = 0;
  await Promise.all(
    Array.from({ length: callers }, async (_, caller) => {
      if (rampMs > 0) await sleep((rampMs * caller) / callers);
      for (const end = clock() + seconds * 1000; clock() < end; done++) await task(caller);
    }),
  );
  return done;
}

/** Notes when each token reaches its reader. */
export class Arrivals {
  readonly #times = new Map<number, number[]>();

  /** Tokens that were already in the stream's opening snapshot are not timed. */
  watch({ id }: Script): Watcher {
    const times: number[] = [];
    this.#times.set(id, times);
    return ({ answer }, { task }) => {
      const now = task ? Number.NaN : clock();
      while (times.length * tokenLength < answer.length) times.push(now);
    };
  }

  delays(sentAt: Record<number, number[]>): number[] {
    return [...this.#times].flatMap(([id, times]) =>
      times.map((time, token) => time - (sentAt[id]?.[token] as number)).filter((delay) => !Number.isNaN(delay)),
    );
  }
}
