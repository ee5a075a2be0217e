import { type Logger, signToken } from '@a2a-gateway/gateway-core';
import { ensureGeneratedSecret } from '../compose/generated-secret.ts';
import type { Config } from '../config/config.ts';
import { isConsoleBuilt } from '../console/console-module.ts';
import { recordAddress } from './address-file.ts';

function firstRequest(url: string, agentId: string, token: string): string {
  const message = { messageId: `hello-${Date.now()}`, role: 'ROLE_USER', parts: [{ text: 'Hello' }] };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } });
  return `
An admin token for the next 24 hours. It is shown only while JWT_SECRET_KEY is not set:

  TOKEN=${token}

Send a first task:

  curl ${url}/a2a/default/agents/${encodeURIComponent(agentId)}/ \\
    -H "Authorization: Bearer $TOKEN" -H 'Content-Type: application/json' \\
    -d '${body}'

`;
}

/** Says where the gateway is. This goes to standard error, so that standard output holds only JSON logs. */
export async function announce(url: string, { auth, server, database, daemon }: Config, logger: Logger): Promise<void> {
  let text = `a2a-gateway is listening on ${url}\n`;
  const consoleUrl = isConsoleBuilt() && `${url}/console/`;
  if (consoleUrl) text += `The console is at ${consoleUrl}\n`;
  const generatesSecret = auth.provider === 'local' && auth.options.secret === undefined;
  if (generatesSecret) {
    const secret = await ensureGeneratedSecret(server.dataDirectory);
    const grant = { subject: 'admin', role: 'admin', expiresInSeconds: 24 * 3600 } as const;
    const token = await signToken(grant, { secret, algorithm: auth.options.algorithm });
    text += firstRequest(url, daemon.agents?.[0]?.id ?? daemon.defaultAgentId ?? 'a2a-hermes-agent', token);
    // A browser keeps the fragment to itself, so the token reaches no request log.
    // The console takes such a link only on loopback.
    if (consoleUrl && ['127.0.0.1', 'localhost', '[::1]'].includes(new URL(url).hostname)) {
      text += `Or open the console, signed in:\n\n  ${consoleUrl}#/?token=${token}\n\n`;
    }
  }
  // Otherwise the gateway writes no files at all, and may run on a read-only file system.
  if (generatesSecret || database.backend === 'embedded') await recordAddress(server.dataDirectory, url);
  logger.info({ url, database: database.backend, auth: auth.provider, workers: server.workers }, 'listening');
  process.stderr.write(text);
}
