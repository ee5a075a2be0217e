import type { Request, Response } from 'express';
import type { Principal } from './access/principal.ts';
import type { HttpError } from './http/http-error.ts';
import type { Logger } from './logger.ts';
import type { MemoryBudget } from './memory/memory-budget.ts';
import type { EventStream, EventStreamOptions } from './sse/event-stream.ts';

/** What the gateway has established about a request before an entry point sees it. */
export interface RequestContext {
  requestId: string;
  /** Adds the request id to every line. */
  logger: Logger;
  /** Absent only on a route with `auth: false`. */
  principal: Principal | undefined;
  /**
   * `{endpoint}#{part}`, from the path's `{endpoint_id}` and its `{part_id}` or the `Part-Id` header. The principal,
   * if any, may use it. Absent when the path has no `{endpoint_id}`.
   */
  partition: string | undefined;
  /** Where callers reach the routes, with any path prefix and no trailing slash. */
  publicUrl: string;
  /** Reads the body as JSON, whatever its content type. Throws an `HttpError` when it is malformed or past a limit. */
  readJson(): Promise<unknown>;
  /** Answers with server-sent events. Throws an `HttpError` when the partition has too many open streams. */
  openStream(options?: EventStreamOptions): EventStream;
  /**
   * Holds memory for a reply that is about to be sent as JSON, or throws a 429 `HttpError` when it is large and there
   * is none. If the request has changed something, pass `refusable: false`: the reply then counts as unread, and this
   * throws only once the reader is cut off. Await the result, which is a large reply's turn to be written. A gateway or
   * router always gives it.
   */
  reserveReply?(value: unknown, options?: { refusable?: boolean }): Promise<void> | undefined;
  /** How many event streams the gateway has open, in all partitions. */
  openStreams(): number;
}

/** Serves a route. A thrown `HttpError` becomes its response; any other error becomes a plain 500. */
export type EntryPoint = (request: Request, response: Response, context: RequestContext) => void | Promise<void>;

/** Maps a path to one of a module's entry points. */
export interface Route {
  /** `{name}` matches one segment and `{*name}` the rest; both land in `request.params`. A trailing slash is optional. */
  path: string;
  methods: readonly string[];
  entryPoint: string;
  /** Whether credentials are required. Default: true. */
  auth?: boolean;
  /** Fields to send beside `detail` when this route refuses a request, for clients that need their own. */
  errorFields?(error: HttpError): object;
  /** Headers to add when this route refuses a request, such as a challenge that says where to sign in. */
  errorHeaders?(error: HttpError, request: Request, publicUrl: string): Record<string, string>;
  /** Tried after every other route, however specific its own path is, so that it takes no request from one. */
  last?: boolean;
  /** `core` routes stay mounted under a manifest unless it turns them off; the rest are mounted only as it lists them. */
  core?: boolean;
}

/** A unit of routes that the gateway serves. */
export interface GatewayModule {
  name: string;
  /** Other names by which a manifest may refer to this module. */
  aliases?: readonly string[];
  entryPoints: Readonly<Record<string, EntryPoint>>;
  /** Mounted, in order, when no manifest says otherwise. */
  routes: readonly Route[];
  /** The budget on which the module draws. A gateway that is given none draws on it too. */
  memory?: MemoryBudget;
  /** Rejects while the module cannot take work, which fails `/ready`. */
  ready?(): Promise<void>;
  /** Called first at shutdown, while requests are still served: finish or hand over running work. */
  drain?(): Promise<void>;
  close?(): Promise<void>;
}
