import cors from 'cors';
import type { RequestHandler } from 'express';

export type Origins = '*' | readonly string[];

export function allowsEveryOrigin(origins: Origins = []): boolean {
  return origins === '*' || origins.includes('*');
}

export function namedOrigins(origins: Origins = []): string[] {
  return origins === '*' ? [] : origins.filter((origin) => origin !== '*').map(checkOrigin);
}

/** `*` allows every origin without credentials; a list allows those origins with them. */
export function allowOrigins(origins: Origins): RequestHandler {
  const everyone = allowsEveryOrigin(origins);
  return cors({
    origin: everyone ? '*' : namedOrigins(origins),
    credentials: !everyone,
    exposedHeaders: ['X-Request-Id', 'Retry-After', 'ETag', 'WWW-Authenticate', 'X-Built-In-Agent'],
    maxAge: 600,
  });
}

function checkOrigin(text: string): string {
  const url = URL.parse(text);
  if (url?.host) return `${url.protocol}//${url.host}`;
  throw new TypeError(`The CORS origin ${JSON.stringify(text)} must look like https://app.example.com.`);
}
