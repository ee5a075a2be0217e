import { setTimeout as sleep } from 'node:timers/promises';
import { type FakeHermes, type FakeRun, type Step, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';

/** A run, and when its backend forgot it by restarting. */
export interface SeenRun extends FakeRun {
  forgottenAt?: number;
}

export type Scripts = ReadonlyMap<string, Step[]>;

function startHermes(apiKey: string, scripts: Scripts, port?: number): Promise<FakeHermes> {
  return startFakeHermes({ apiKey, port, maxConcurrentRuns: 10_000, script: (prompt) => scripts.get(prompt) ?? [] });
}

/** A stand-in for Hermes with a key of its own, which keeps its address and its records through a restart. */
export class Backend {
  restarts = 0;
  readonly #scripts: Scripts;
  readonly #forgotten: SeenRun[] = [];
  #hermes: FakeHermes;

  private constructor(hermes: FakeHermes, scripts: Scripts) {
    this.#hermes = hermes;
    this.#scripts = scripts;
  }

  static async start(name: string, scripts: Scripts): Promise<Backend> {
    return new Backend(await startHermes(`the-key-of-the-${name}-backend`, scripts), scripts);
  }

  get settings(): { hermes_api_url: string; hermes_api_key: string } {
    return { hermes_api_url: this.#hermes.url, hermes_api_key: this.#hermes.apiKey };
  }

  get runs(): SeenRun[] {
    return [...this.#forgotten, ...this.#hermes.runs];
  }

  /** As Hermes does, it first turns new runs away, and then refuses connections. */
  async restart({ drainingMs, downMs }: { drainingMs: number; downMs: number }): Promise<void> {
    const { url, apiKey, runs } = this.#hermes;
    this.#hermes.draining = true;
    await sleep(drainingMs);
    const forgottenAt = Date.now();
    await this.close();
    await sleep(downMs);
    this.#hermes = await startHermes(apiKey, this.#scripts, Number(new URL(url).port));
    this.#forgotten.push(...runs.map((run) => ({ ...run, forgottenAt })));
    this.restarts++;
  }

  close(): Promise<void> {
    return this.#hermes.close();
  }
}
