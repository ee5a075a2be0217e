import { randomUUID } from 'node:crypto';
import type { ErrorRequestHandler, Request, Response, Router } from 'express';
import { type AdmissionOptions, type Admit, createPacedAdmission, ownerOf } from '../access/admission.ts';
import { namedOrigins } from '../http/cors.ts';
import { refuseCrossSiteWrite } from '../http/cross-site.ts';
import { createBodyDiscarder } from '../http/discard-body.ts';
import { createPipeline } from '../http/pipelining.ts';
import { checkPublicUrl, publicUrlOf } from '../http/public-url.ts';
import { type Intake, readJson } from '../http/read-json.ts';
import { sendError } from '../http/respond.ts';
import { type RequestLimits, resolveLimits } from '../limits.ts';
import { describeError, silentLogger, withFields } from '../log-fields.ts';
import { Backlogs } from '../memory/backlogs.ts';
import { createMemoryBudget, type MemoryBudget } from '../memory/memory-budget.ts';
import { type MemoryHost, RequestMemory } from '../memory/request-memory.ts';
import { lengthAsJson } from '../memory/weigh.ts';
import type { GatewayModule, RequestContext } from '../module.ts';
import { Pacer } from '../pacer.ts';
import { createStreamManager } from '../sse/stream-manager.ts';
import { HttpAdmission, WithPublicUrl } from './request-facts.ts';
import { type BoundRoute, bindRoute, type Manifest, mountRoutes } from './route-table.ts';

/** What to serve, and to whom. */
export interface RouterOptions extends AdmissionOptions {
  modules: readonly GatewayModule[];
  /** Where callers reach the routes, with any path prefix. Default: each request's own host and mount path. */
  publicUrl?: string;
  /**
   * Origins whose pages may call the gateway. Only those listed by name may write without a token. A router leaves
   * the CORS headers to its app. Default: none.
   */
  corsOrigins?: '*' | readonly string[];
  limits?: Partial<RequestLimits>;
  /** What requests and replies in flight draw on. Default: the first module's that has one, or else a new one. */
  memory?: MemoryBudget;
  /** From `loadManifest`. Default: every module's own routes. */
  manifest?: Manifest;
}

/** What a router and a gateway both offer. */
export interface Serving {
  /** The rules and allowance of the HTTP routes, for another transport to apply. */
  admit: Admit;
  /** How many event streams are open. */
  openStreams(): number;
  /** Lets the modules drain, ends the streams, then closes the modules. Safe to call twice. */
  close(): Promise<void>;
}

export interface Dispatcher extends Omit<Serving, 'close'> {
  modules: readonly GatewayModule[];
  router: Router;
  onConnection(): void;
  shutDown(closeServer?: () => Promise<void>): Promise<void>;
}

/** Writing this much takes a few milliseconds. */
const largeReplyLength = 256 * 1024;
/** Twice what it takes to serialise, encode and write a character, not all of which happens in the reply's own step. */
const restMsPerCharacter = 20e-6;

export function createDispatcher(options: RouterOptions, ownRoutes: readonly BoundRoute[] = []): Dispatcher {
  const baseLogger = options.logger ?? silentLogger;
  const limits = resolveLimits(options.limits);
  const publicUrl = options.publicUrl === undefined ? undefined : checkPublicUrl(options.publicUrl);
  const modules = [...options.modules, ...(options.manifest?.modules ?? [])];
  const routes =
    options.manifest?.routes ?? modules.flatMap((module) => module.routes.map((route) => bindRoute(module, route)));
  const requests = new Pacer();
  const admit = createPacedAdmission(options, requests);
  const streams = createStreamManager(limits, baseLogger);
  const memoryHost: MemoryHost = {
    budget: options.memory ?? modules.find((module) => module.memory)?.memory ?? createMemoryBudget(),
    backlogs: new Backlogs(),
    stallMs: limits.streamStallMs,
    logger: baseLogger,
  };
  const largeSteps = new Pacer();
  const discardBody = createBodyDiscarder();
  const awaitTurn = createPipeline();
  let shuttingDown: Promise<void> | undefined;
  const trustedOrigins = [...namedOrigins(options.corsOrigins), ...(publicUrl ? [new URL(publicUrl).origin] : [])];

  function abilitiesOf(
    request: Request,
    response: Response,
    memory: RequestMemory,
    { principal, partition }: Pick<RequestContext, 'principal' | 'partition'>,
  ): Pick<RequestContext, 'readJson' | 'openStream' | 'reserveReply' | 'openStreams'> {
    const intake: Intake = {
      reserve: (bytes, items) => memory.reserveBody(bytes, items),
      turn: (restMs) => largeSteps.longTurn(memory.owner, restMs),
    };
    // A stranger must not use up a partition's streams.
    const streamOwner = principal ? partition : `open ${partition}`;
    let body: Promise<unknown> | undefined;
    return {
      readJson: () => (body ??= readJson(request, limits, intake)),
      openStream: (streamOptions) => streams.open(response, memory, streamOwner, streamOptions),
      reserveReply(value, replyOptions) {
        const characters = lengthAsJson(value);
        memory.reserveReply(characters, replyOptions);
        if (characters <= largeReplyLength) return undefined;
        return largeSteps.longTurn(memory.owner, characters * restMsPerCharacter);
      },
      openStreams: streams.count,
    };
  }

  async function serve(route: BoundRoute, request: Request, response: Response): Promise<void> {
    const requestId = String(response.getHeader('x-request-id') ?? randomUUID());
    const logger = withFields(baseLogger, { requestId });
    if (response.socket === null) await awaitTurn(response);
    let memory: RequestMemory | undefined;
    try {
      if (!route.crossSite) refuseCrossSiteWrite(request, response, trustedOrigins);
      const { principal, partition } = await admit(new HttpAdmission(request, route.auth));
      response.locals.gateway = { subject: principal?.subject, partition };
      memory = new RequestMemory(memoryHost, ownerOf(principal, partition), response);
      const context = { requestId, logger, principal, partition };
      const abilities = abilitiesOf(request, response, memory, context);
      await route.serve(request, response, Object.assign(new WithPublicUrl(request, publicUrl), context, abilities));
    } catch (error) {
      sendError(response, error, logger, {
        fields: route.errorFields,
        headers: (refusal) => route.errorHeaders?.(refusal, request, publicUrl ?? publicUrlOf(request)),
      });
    } finally {
      memory?.served();
      if (response.writableEnded) discardBody(request);
    }
  }

  const onError: ErrorRequestHandler = (error, request, response, _next) => {
    discardBody(request);
    sendError(response, error, baseLogger);
  };
  const router = mountRoutes(
    [...ownRoutes, ...routes],
    (route) => (request, response) => serve(route, request, response),
  ).use(onError);

  /** One module's failure must not leave the others open. */
  async function run(step: 'drain' | 'close', module: GatewayModule): Promise<void> {
    try {
      await module[step]?.();
    } catch (error) {
      baseLogger.error({ module: module.name, error: describeError(error) }, `a module failed to ${step}`);
    }
  }

  async function shutDown(closeServer?: () => Promise<void>): Promise<void> {
    await Promise.all(modules.map((module) => run('drain', module)));
    streams.close();
    await closeServer?.();
    for (const module of modules.toReversed()) await run('close', module);
  }

  return {
    modules,
    router,
    admit,
    onConnection: () => requests.giveWay(),
    openStreams: streams.count,
    shutDown: (closeServer) => (shuttingDown ??= shutDown(closeServer)),
  };
}
