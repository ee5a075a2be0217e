import { createHmac } from 'node:crypto';
import type { Decision, PushConfig, PushSender, TaskView } from '@a2a-gateway/engine';
import { approvalWebhookFormat } from '@a2a-gateway/engine';
import { createMemoryBudget } from '@a2a-gateway/gateway-core';
import { type PublicUrl, resolvePublicUrl } from '../public-url.ts';
import { pushPayload } from '../wire/push-payload.ts';
import { approvalPayload, decisionPayload } from './approval-payload.ts';
import { checkConfig, checkUrl } from './check-config.ts';
import { createOutboundPolicy } from './outbound-policy.ts';
import type { WebhookClient, WebhookRequest } from './webhook-client.ts';
import type { WebhookOptions } from './webhook-options.ts';

interface WebhookSettings {
  outboundAllow?: readonly string[];
  publicUrl?: PublicUrl;
  webhooks?: WebhookOptions;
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

/** As standardwebhooks.com specifies. A receiver accepts any one of several signatures, which is how secrets rotate. */
function signatureHeaders({ signingSecret }: PushConfig, id: string, body: string): Record<string, string> {
  if (signingSecret === undefined) return {};
  const timestamp = String(Math.floor(Date.now() / 1000));
  const sign = (secret: string): string =>
    createHmac('sha256', Buffer.from(secret.replace('whsec_', ''), 'base64'))
      .update(`${id}.${timestamp}.${body}`)
      .digest('base64');
  const signatures = signingSecret.split(' ').map((secret) => `v1,${sign(secret)}`);
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signatures.join(' ') };
}

export function createWebhooks(options: WebhookSettings, memory = createMemoryBudget()): Webhooks {
  const policy = createOutboundPolicy(options.outboundAllow);
  let client: Promise<WebhookClient> | undefined;

  function payloadOf(
    { format }: PushConfig,
    task: TaskView,
    decision?: Decision,
  ): { contentType: string; body: string } {
    if (format !== approvalWebhookFormat) return pushPayload(format, task);
    const body = JSON.stringify(
      decision ? decisionPayload(task, decision) : approvalPayload(task, resolvePublicUrl(options.publicUrl)),
    );
    return { contentType: 'application/json', body };
  }

  return {
    check: (config, parentField = '') => checkConfig(config, parentField, policy),
    checkUrl: (url, field) => checkUrl(url, field, policy),
    async send(config, task, signal, notice) {
      // An address in the URL never reaches the resolver, and the allow list may have changed since it was stored.
      checkConfig(config, '', policy);
      client ??= import('./webhook-client.ts').then((loaded) =>
        loaded.createWebhookClient(policy, memory, options.webhooks ?? {}),
      );
      const build: WebhookRequest['build'] = () => {
        const { contentType, body } = payloadOf(config, task, notice.decision);
        return {
          headers: { ...headersOf(config, contentType), ...signatureHeaders(config, notice.id, body) },
          body: Buffer.from(body),
        };
      };
      await (await client).post({ url: new URL(config.url), partition: task.partition, build, signal });
    },
    async close() {
      await (await client)?.close();
    },
  };
}
