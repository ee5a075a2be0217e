import type { PushConfig, PushSender, TaskView } from '@a2a-gateway/engine';
import { approvalWebhookFormat } from '@a2a-gateway/engine';
import type { DaemonOptions } from '../../daemon-options.ts';
import { resolvePublicUrl } from '../public-url.ts';
import { pushPayload } from '../wire/push-payload.ts';
import { approvalPayload } from './approval-payload.ts';
import { checkConfig, checkUrl } from './check-config.ts';
import { createOutboundPolicy } from './outbound-policy.ts';
import type { WebhookClient } from './webhook-client.ts';

/** How webhooks are called. */
export interface WebhookOptions {
  /** For one attempt, its wait for a free connection included. Default: 15 s. */
  timeoutMs?: number;
  /** On each replica. Default: 16. */
  connectionsPerOrigin?: number;
  /** Gives a host name's addresses, which are then checked. Default: the system's resolver. */
  resolve?: (host: string) => Promise<string[]>;
}

export interface Webhooks {
  /** Throws `invalid-request` for a configuration that could never be delivered. It asks no DNS. */
  check(config: PushConfig, parentField?: string): void;
  checkUrl(url: string, field: string): void;
  send: PushSender;
  close(): Promise<void>;
}

function headersOf({ token, authentication }: PushConfig, contentType: string): Record<string, string> {
  return {
    'content-type': contentType,
    'user-agent': 'a2a-gateway',
    ...(token && { 'x-a2a-notification-token': token }),
    ...(authentication?.credentials && { authorization: `${authentication.scheme} ${authentication.credentials}` }),
  };
}

export function createWebhooks(options: Pick<DaemonOptions, 'outboundAllow' | 'publicUrl' | 'webhooks'>): Webhooks {
  const policy = createOutboundPolicy(options.outboundAllow);
  let client: Promise<WebhookClient> | undefined;

  function payloadOf({ format }: PushConfig, task: TaskView): { contentType: string; body: string } {
    if (format !== approvalWebhookFormat) return pushPayload(format, task);
    const body = JSON.stringify(approvalPayload(task, resolvePublicUrl(options.publicUrl)));
    return { contentType: 'application/json', body };
  }

  return {
    check: (config, parentField = '') => checkConfig(config, parentField, policy),
    checkUrl: (url, field) => checkUrl(url, field, policy),
    async send(config, task, signal) {
      // An address in the URL never reaches the resolver, and the allow list may have changed since it was stored.
      checkConfig(config, '', policy);
      client ??= import('./webhook-client.ts').then((loaded) =>
        loaded.createWebhookClient(policy, options.webhooks ?? {}),
      );
      const { contentType, body } = payloadOf(config, task);
      await (await client).post(new URL(config.url), { headers: headersOf(config, contentType), body, signal });
    },
    async close() {
      await (await client)?.close();
    },
  };
}
