import { randomUUID } from 'node:crypto';
import { SendMessageRequest, SubscribeToTaskRequest } from '@a2a-js/sdk';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { Client, credentials, Metadata, type ServiceError, status } from '@grpc/grpc-js';
import { userMessage } from '../../client/a2a-client.ts';
import { prose } from '../script.ts';
import type { Outcome, Tenant } from './tenant.ts';

const asIs = (bytes: Buffer): Buffer => bytes;

function outcomeOf(error: ServiceError | null): Outcome {
  if (!error) return 'served';
  return error.code === status.RESOURCE_EXHAUSTED ? 'refused' : `gRPC ${status[error.code]}`;
}

/** A tenant's calls to its scripted agent over gRPC. Replies are not decoded. */
export class GrpcTenant implements Disposable {
  readonly #client: Client;
  readonly #metadata = new Metadata();
  readonly #tenant: string;

  constructor({ headers, part }: Tenant, port: string) {
    const options = { 'grpc.max_receive_message_length': -1, 'grpc.enable_retries': 0, 'grpc.enable_http_proxy': 0 };
    this.#client = new Client(`127.0.0.1:${port}`, credentials.createInsecure(), options);
    for (const [name, value] of Object.entries(headers)) this.#metadata.set(name, value);
    this.#tenant = `a2a/${part}/agents/scripted`;
  }

  send(prompt: object, padding: number): Promise<Outcome> {
    const { path, requestSerialize } = A2AService.sendMessage;
    const message = userMessage(randomUUID(), `${JSON.stringify(prompt)}\n${prose(padding)}`);
    const request = requestSerialize(SendMessageRequest.fromJSON({ tenant: this.#tenant, message }));
    return new Promise((resolve) => {
      this.#client.makeUnaryRequest(path, asIs, asIs, request, this.#metadata, (error) => resolve(outcomeOf(error)));
    });
  }

  /** Resolves at the first event, and reads on. */
  subscribe(id: string): Promise<Outcome> {
    const { path, requestSerialize } = A2AService.subscribeToTask;
    const request = requestSerialize(SubscribeToTaskRequest.fromJSON({ tenant: this.#tenant, id }));
    return new Promise((resolve) => {
      this.#client
        .makeServerStreamRequest(path, asIs, asIs, request, this.#metadata)
        .on('data', () => resolve('served'))
        .on('error', (error: ServiceError) => resolve(outcomeOf(error)));
    });
  }

  [Symbol.dispose](): void {
    this.#client.close();
  }
}
