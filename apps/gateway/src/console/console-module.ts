import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { type EntryPoint, type GatewayModule, HttpError } from '@a2a-gateway/gateway-core';
import { type RedirectOptions, redirectSignIn } from './redirect-sign-in.ts';

/** Where apps/console builds to. It is the same place from `src` and from `dist`. */
const directory = join(import.meta.dirname, '../../dist/web');
const assets = ['console.js', 'console.css', 'icon.svg'];

const headers = {
  'Content-Security-Policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; '),
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-cache',
};

export function isConsoleBuilt(): boolean {
  return existsSync(join(directory, 'index.html'));
}

function serveFile(name: string): EntryPoint {
  return async (_request, response) => {
    if (!isConsoleBuilt()) throw new HttpError(404, 'The console has not been built. Run "pnpm build".');
    const content = await readFile(join(directory, name));
    response.set({ ...headers, ETag: `"${hash('sha256', content, 'base64url')}"` });
    response.type(extname(name)).send(content);
  };
}

/** The page's relative URLs need the slash. The redirect is relative too, to keep a proxy's path prefix. */
const servePage: EntryPoint = (request, response, context) =>
  request.path.endsWith('/') ? serveFile('index.html')(request, response, context) : response.redirect('console/');

/** The console's files and its sign-in. Each file has a route of its own, so no path from a request reaches the file system. */
export function consoleModule({
  password,
  redirect,
}: {
  password: boolean;
  redirect?: RedirectOptions;
}): GatewayModule {
  const steps = redirectSignIn(redirect);
  const methods: EntryPoint = (_request, response) =>
    void response.json({ password, redirect: redirect !== undefined });
  const open = { methods: ['GET'], auth: false, core: true };
  return {
    name: 'console',
    entryPoints: {
      page: servePage,
      methods,
      ...steps,
      ...Object.fromEntries(assets.map((name) => [name, serveFile(name)])),
    },
    routes: [
      { ...open, path: '/console', entryPoint: 'page' },
      { ...open, path: '/console/sign-in', entryPoint: 'methods' },
      ...Object.keys(steps).map((name) => ({
        ...open,
        methods: ['POST'],
        path: `/console/sign-in/${name}`,
        entryPoint: name,
      })),
      ...assets.map((name) => ({ ...open, path: `/console/${name}`, entryPoint: name })),
    ],
  };
}

/** Where a person decides on a task's approval. */
export function approvalUrl({
  publicUrl,
  partition,
  taskId,
}: Record<'publicUrl' | 'partition' | 'taskId', string>): string {
  return `${publicUrl}/console/#/approvals?${new URLSearchParams({ partition, task: taskId })}`;
}
