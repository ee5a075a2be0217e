import { createPrivateKey } from 'node:crypto';
import type { DaemonOptions } from '@a2a-gateway/a2a-daemon';
import type { Variables } from './variables.ts';

function readCardSigningKey(variables: Variables, name: string): DaemonOptions['cardSigningKey'] {
  if (variables.nameOf(name))
    variables.required('GATEWAY_PUBLIC_URL', 'to sign cards, or callers could choose what is signed');
  return variables.parse(name, 'an unencrypted private key in PEM form', (text) => {
    try {
      return createPrivateKey(text.replaceAll('\\n', '\n'));
    } catch {
      return undefined;
    }
  });
}

/** What the gateway sends to others: cards and webhooks. */
export function readOutbound(
  variables: Variables,
): Pick<DaemonOptions, 'cardSigningKey' | 'previousCardSigningKey' | 'rootCard' | 'outboundAllow' | 'webhooks'> {
  return {
    cardSigningKey: readCardSigningKey(variables, 'GATEWAY_CARD_SIGNING_KEY'),
    previousCardSigningKey: readCardSigningKey(variables, 'GATEWAY_CARD_PREVIOUS_SIGNING_KEY'),
    rootCard: variables.flag('GATEWAY_ROOT_CARD'),
    outboundAllow: variables.list(
      'GATEWAY_OUTBOUND_ALLOW',
      'a list of host names, addresses or subnets, with no scheme, port or wildcard',
      (entry) => /^([\w.-]+|\[?[\da-f.]*:[\da-f.]*:[\da-f:.]*\]?)(\/\d{1,3})?$/i.test(entry),
    ),
    webhooks: {
      timeoutMs: variables.duration('A2A_WEBHOOK_TIMEOUT'),
      connectionsPerOrigin: variables.integer('A2A_WEBHOOK_CONNECTIONS'),
    },
  };
}
