import type { PushConfig, PushSender, TaskView } from '@a2a-gateway/engine';
import { approvalWebhookFormat } from '@a2a-gateway/engine';
import { createMemoryBudget } from '@a2a-gateway/gateway-core';
import { type PublicUrl, resolvePublicUrl } from '../public-url.ts';
import { pushPayload } from '../wire/push-payload.ts';
import { approvalPayload } from './approval-payload.ts';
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

export function createWebhooks(options: WebhookSettings, memory = createMemoryBudget()): Webhooks {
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
        loaded.createWebhookClient(policy, memory, options.webhooks ?? {}),
      );
      const build: WebhookRequest['build'] = () => {
        const { contentType, body } = payloadOf(config, task);
        return { headers: headersOf(config, contentType), body: Buffer.from(body) };
      };
      await (await client).post({ url: new URL(config.url), partition: task.partition, build, signal });
    },
    async close() {
      await (await client)?.close();
    },
  };
}
