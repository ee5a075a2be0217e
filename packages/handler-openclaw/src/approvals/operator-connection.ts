import { EventEmitter, once } from 'node:events';
import { HandlerError } from '@a2a-gateway/handler';
import type { GatewayClient } from '@openclaw/gateway-client';
import type { OpenClawConfig } from '../config.ts';
import { clientOptionsOf } from './client-options.ts';
import { type ExecApproval, execApprovalSchema } from './exec-approval.ts';
import { connectFailureOf, isApprovalGone } from './operator-errors.ts';

const connectMs = 20_000;

/** One operator WebSocket, which mirrors OpenClaw's open approvals. It emits `change`, and reconnects by itself. */
export class OperatorConnection extends EventEmitter<{ change: [] }> {
  /** Every open approval by id, oldest first, whoever started its run. */
  readonly pending = new Map<string, ExecApproval>();
  /** Why the last attempt to connect failed, until one succeeds. */
  failure: HandlerError | undefined;
  readonly #started: Promise<GatewayClient | undefined>;
  /** Set while connected. */
  #client: GatewayClient | undefined;
  #missedEvents = false;
  #resolvedWhileListing: Set<string> | undefined;

  constructor(config: OpenClawConfig) {
    super();
    // Each run listens.
    this.setMaxListeners(0);
    this.#started = this.#start(config).catch((error: unknown) => void this.#fail(error));
  }

  /** Waits for the connection. Resolves to nothing once it is up, or to the reason that it is not. */
  async failureToConnect(signal?: AbortSignal): Promise<HandlerError | undefined> {
    await this.#until(() => Boolean(this.#client || this.failure), signal);
    return this.#client ? undefined : (this.failure ?? connectFailureOf(undefined));
  }

  /** Sends a decision, once. Resolves to false if OpenClaw no longer waited for it. */
  async resolve(id: string, approved: boolean): Promise<boolean> {
    await this.#until(() => Boolean(this.#client));
    if (!this.#client) {
      // If it is still open after a reconnection, it is listed and shown again.
      this.#forget(id);
      throw this.failure ?? connectFailureOf(undefined);
    }
    try {
      await this.#client.request('exec.approval.resolve', { id, decision: approved ? 'allow-once' : 'deny' });
      return true;
    } catch (cause) {
      if (isApprovalGone(cause)) return false;
      throw new HandlerError('OpenClaw did not confirm the decision, so it may or may not have acted on it.', {
        cause,
      });
    } finally {
      this.#forget(id);
    }
  }

  async close(): Promise<void> {
    // The client ends the socket itself if OpenClaw is slow to close it.
    await (await this.#started)?.stopAndWait().catch(() => undefined);
    this.#fail(undefined);
  }

  async #start(config: OpenClawConfig): Promise<GatewayClient> {
    const { GatewayClient } = await import('@openclaw/gateway-client');
    const client: GatewayClient = new GatewayClient({
      ...clientOptionsOf(config),
      onHelloOk: () => {
        this.#client = client;
        this.failure = undefined;
        if (this.#missedEvents) void this.#list(client);
        this.emit('change');
      },
      onConnectError: (error) => this.#fail(error),
      onClose: () => {
        this.#client = undefined;
        this.#missedEvents = true;
      },
      onGap: () => void this.#list(client),
      onEvent: ({ event, payload }) => {
        if (event === 'exec.approval.requested') this.#remember(payload);
        if (event === 'exec.approval.resolved') this.#forget((payload as { id: string }).id);
      },
    });
    client.start();
    return client;
  }

  /** Catches up on events that never arrived. */
  async #list(client: GatewayClient): Promise<void> {
    const known = [...this.pending.keys()];
    const resolved = new Set<string>();
    this.#resolvedWhileListing = resolved;
    // If the socket closes meanwhile, the next connection lists again.
    const list = await client.request<unknown>('exec.approval.list', {}).catch(() => undefined);
    // A newer list supersedes this one.
    if (this.#resolvedWhileListing !== resolved) return;
    this.#resolvedWhileListing = undefined;
    if (!Array.isArray(list)) return;
    const open = new Set(list.map((entry) => entry?.id));
    for (const id of known) if (!open.has(id)) this.#forget(id);
    for (const entry of list) if (!resolved.has(entry?.id)) this.#remember(entry);
  }

  #remember(payload: unknown): void {
    const { data: approval } = execApprovalSchema.safeParse(payload);
    if (!approval) return;
    this.pending.set(approval.id, approval);
    this.emit('change');
  }

  #forget(id: string): void {
    this.#resolvedWhileListing?.add(id);
    if (this.pending.delete(id)) this.emit('change');
  }

  #fail(error: unknown): void {
    this.#client = undefined;
    this.failure = connectFailureOf(error);
    this.emit('change');
  }

  /** Waits up to `connectMs` for a condition. */
  async #until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    if (condition()) return;
    const timeout = AbortSignal.timeout(connectMs);
    const stop = signal ? AbortSignal.any([signal, timeout]) : timeout;
    while (!condition() && !timeout.aborted) {
      await once(this, 'change', { signal: stop }).catch(() => signal?.throwIfAborted());
    }
  }
}
