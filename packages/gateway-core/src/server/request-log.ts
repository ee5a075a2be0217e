import { randomUUID } from 'node:crypto';
import type { Request, Response } from 'express';
import type { Logger } from '../logger.ts';

const usableId = /^[\w.:=-]{1,128}$/;

/** Gives the request an id, and logs one line when it ends. The query string stays out: it may hold a secret. */
export function trackRequest(request: Request, response: Response, logger: Logger, level: 'debug' | 'info'): void {
  const given = request.headers['x-request-id'];
  const requestId = typeof given === 'string' && usableId.test(given) ? given : randomUUID();
  const started = performance.now();
  const { method, path } = request;
  response.setHeader('X-Request-Id', requestId);
  response.setHeader('X-Content-Type-Options', 'nosniff');
  response.on('close', () => {
    const ms = Math.round(performance.now() - started);
    const status = response.headersSent ? response.statusCode : undefined;
    const aborted = response.writableFinished ? undefined : true;
    logger[level]({ requestId, method, path, status, ms, aborted, ...response.locals.gateway }, 'request');
  });
}
