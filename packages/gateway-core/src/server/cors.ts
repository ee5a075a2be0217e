import cors from 'cors';
import type { RequestHandler } from 'express';

/** `*` allows every origin without credentials; a list allows those origins with them. */
export function allowOrigins(origins: '*' | readonly string[]): RequestHandler {
  const everyone = origins === '*' || origins.includes('*');
  return cors({
    origin: everyone ? '*' : origins.map(checkOrigin),
    credentials: !everyone,
    exposedHeaders: ['X-Request-Id', 'Retry-After', 'ETag', 'WWW-Authenticate'],
    maxAge: 600,
  });
}

function checkOrigin(text: string): string {
  const url = URL.parse(text);
  if (url?.host) return `${url.protocol}//${url.host}`;
  throw new TypeError(`The CORS origin ${JSON.stringify(text)} must look like https://app.example.com.`);
}
