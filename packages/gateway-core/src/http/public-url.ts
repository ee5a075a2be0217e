import type { Request } from 'express';

const everyInterface = ['0.0.0.0', '[::]'];

export function checkPublicUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new TypeError('The public URL must look like https://agents.example.com or https://example.com/prefix.');
  }
  if (everyInterface.includes(url.hostname)) {
    throw new TypeError(`The public URL must be one that callers can reach; ${url.hostname} is only for listening.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** Express takes `protocol` and `host` from forwarded headers only when the app trusts the proxy that sent them. */
export function publicUrlOf(request: Request): string {
  const scheme = request.protocol === 'https' ? 'https' : 'http';
  const url = URL.parse(`${scheme}://${request.host ?? ''}`) ?? new URL(`${scheme}://localhost:${portOf(request)}`);
  if (everyInterface.includes(url.hostname)) url.hostname = 'localhost';
  return url.origin + request.baseUrl;
}

function portOf(request: Request): number | '' {
  return request.socket.localPort ?? '';
}
