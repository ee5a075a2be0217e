import { createHash, randomUUID } from 'node:crypto';
import type { Server } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';

export interface FakeApproval {
  id: string;
  request: { command: string; runId: string; sessionKey: string; [field: string]: unknown };
  createdAtMs: number;
  expiresAtMs: number;
}

interface Params {
  id?: string;
  decision?: string;
  scopes?: string[];
  caps?: string[];
  auth?: { token?: string };
  device?: { id: string; publicKey: string };
}

type Outcome = { payload: unknown } | { error: { code: string; message: string; details?: object } };

const approvalMs = 30 * 60_000;

/** The part of OpenClaw's WebSocket protocol 4 that carries exec approvals. */
export class FakeOperatorServer {
  /** The device id of each sign-in attempt. */
  readonly devices: (string | undefined)[] = [];
  /** Every `exec.approval.resolve`, accepted or not. */
  readonly decisions: Params[] = [];
  /** Whether to treat clients as unpaired devices on another machine. */
  requirePairing = false;
  /** Whether events are lost on the way, as on a connection that is about to break. */
  muted = false;
  readonly #server: WebSocketServer;
  readonly #key: string;
  /** Each signed-in approver, with the number of its last event. */
  readonly #approvers = new Map<WebSocket, number>();
  readonly #open = new Map<string, { approval: FakeApproval; settle(approved: boolean): void }>();
  readonly #decided = new Map<string, string>();

  constructor(server: Server, key: string) {
    this.#key = key;
    this.#server = new WebSocketServer({ server }).on('connection', (socket) => this.#serve(socket));
  }

  get connections(): number {
    return this.#server.clients.size;
  }

  get pending(): FakeApproval[] {
    return [...this.#open.values()].map(({ approval }) => approval);
  }

  /** Resolves to whether the command may run. With no approver connected, it may not. */
  async ask(request: FakeApproval['request'], signal: AbortSignal): Promise<boolean> {
    if (this.#approvers.size === 0) return false;
    const approval = { id: randomUUID(), request, createdAtMs: Date.now(), expiresAtMs: Date.now() + approvalMs };
    signal.addEventListener('abort', () => this.decide(approval.id, 'deny'));
    return new Promise((settle) => {
      this.#open.set(approval.id, { approval, settle });
      this.#broadcast('exec.approval.requested', { approvalKind: 'exec', ...approval });
    });
  }

  /** Decides as another operator would. */
  decide(id: string, decision: string): void {
    const open = this.#open.get(id);
    if (!open) return;
    this.#open.delete(id);
    this.#decided.set(id, decision);
    this.#broadcast('exec.approval.resolved', { id, decision, ts: Date.now(), request: open.approval.request });
    open.settle(decision !== 'deny');
  }

  /** Cuts every WebSocket. Open approvals stay open. */
  disconnect(): void {
    for (const socket of this.#server.clients) socket.terminate();
    this.#approvers.clear();
  }

  #serve(socket: WebSocket): void {
    const challenge = { nonce: randomUUID(), ts: Date.now() };
    socket.send(JSON.stringify({ type: 'event', event: 'connect.challenge', payload: challenge }));
    socket.on('close', () => this.#approvers.delete(socket));
    socket.on('message', (frame) => {
      const { id, method, params } = JSON.parse(String(frame)) as { id: string; method: string; params: Params };
      const outcome = method === 'connect' ? this.#connect(socket, params) : this.#call(method, params);
      socket.send(JSON.stringify({ type: 'res', id, ok: 'payload' in outcome, ...outcome }));
      if (method === 'connect' && 'error' in outcome) socket.close(1008, outcome.error.message);
    });
  }

  #connect(socket: WebSocket, { auth, device, scopes = [], caps = [] }: Params): Outcome {
    this.devices.push(device?.id);
    if (auth?.token !== this.#key) return refusal('unauthorized', { code: 'AUTH_TOKEN_MISMATCH' });
    if (device && device.id !== createHash('sha256').update(device.publicKey, 'base64url').digest('hex')) {
      return refusal('device identity mismatch', { code: 'DEVICE_AUTH_DEVICE_ID_MISMATCH' });
    }
    if (this.requirePairing) return refusal('pairing required', { code: 'PAIRING_REQUIRED' }, 'NOT_PAIRED');
    if (scopes.includes('operator.admin') && caps.includes('exec-approvals')) this.#approvers.set(socket, 0);
    return {
      payload: {
        type: 'hello-ok',
        protocol: 4,
        auth: { role: 'operator', scopes },
        policy: { tickIntervalMs: 30_000 },
      },
    };
  }

  #call(method: string, params: Params): Outcome {
    if (method === 'exec.approval.list') return { payload: this.pending };
    if (method !== 'exec.approval.resolve') return refusal(`unknown method: ${method}`);
    this.decisions.push(params);
    const { id = '', decision = '' } = params;
    this.decide(id, decision);
    if (this.#decided.get(id) === decision) return { payload: { ok: true } };
    return this.#decided.has(id)
      ? refusal('approval already resolved', { reason: 'APPROVAL_ALREADY_RESOLVED' })
      : refusal('unknown or expired approval id', { reason: 'APPROVAL_NOT_FOUND' });
  }

  #broadcast(event: string, payload: object): void {
    for (const [socket, last] of this.#approvers) {
      this.#approvers.set(socket, last + 1);
      if (!this.muted) socket.send(JSON.stringify({ type: 'event', event, payload, seq: last + 1 }));
    }
  }
}

function refusal(message: string, details?: object, code = 'INVALID_REQUEST'): Outcome {
  return { error: { code, message, details } };
}
