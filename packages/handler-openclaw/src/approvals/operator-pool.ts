import type { OpenClawConfig } from '../config.ts';
import { OperatorConnection } from './operator-connection.ts';

export interface OperatorLease {
  connection: OperatorConnection;
  release(): void;
}

/**
 * Shares one connection among the runs on each OpenClaw, since every connection receives every run's events.
 * It closes with the last run: while any approver is connected, OpenClaw makes all its runs wait for one.
 */
export class OperatorPool {
  readonly #byBackend = new Map<string, OperatorConnection>();
  readonly #leases = new Map<OperatorConnection, number>();

  lease(config: OpenClawConfig): OperatorLease {
    const backend = JSON.stringify([config.openclaw_api_url, config.openclaw_api_key]);
    const shared = this.#byBackend.get(backend);
    // A refused connection gives up, so a new run tries afresh: the device may have been paired since.
    const connection = shared && !shared.failure ? shared : new OperatorConnection(config);
    this.#byBackend.set(backend, connection);
    this.#leases.set(connection, (this.#leases.get(connection) ?? 0) + 1);

    const release = (): void => {
      const left = (this.#leases.get(connection) ?? 0) - 1;
      this.#leases.set(connection, left);
      if (left > 0) return;
      if (this.#byBackend.get(backend) === connection) this.#byBackend.delete(backend);
      void connection.close().then(() => this.#leases.delete(connection));
    };
    return { connection, release };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#leases.keys()].map((connection) => connection.close()));
  }
}
