export type { Backend } from './backend.ts';
export type { BackendResponse } from './backend-response.ts';
export type {
  EventStream as BackendEvents,
  EventStreamOptions as BackendEventsOptions,
  ServerSentEvent,
} from './event-stream.ts';
export { type BackendRequest, createHttpClient, type HttpClient, type HttpClientOptions } from './http-client.ts';
export { parseRetryAfter } from './retry-after.ts';
