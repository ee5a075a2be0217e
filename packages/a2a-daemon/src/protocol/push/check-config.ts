import type { PushConfig } from '@a2a-gateway/engine';
import { DaemonError } from '@a2a-gateway/engine';
import type { OutboundPolicy } from './outbound-policy.ts';

export const allowHint = 'An admin can add it to the outbound allow list (GATEWAY_OUTBOUND_ALLOW).';

const maxUrlLength = 2_048;
const maxCredentialLength = 4_096;

// A message never quotes the value: many webhook URLs are secrets.
function refuse(field: string, problem: string): never {
  throw new DaemonError('invalid-request', `${field} ${problem}`, { field });
}

export function checkUrl(text: string, field: string, policy: OutboundPolicy): void {
  const url = text.length <= maxUrlLength ? URL.parse(text) : null;
  if (!url || !/^https?:$/.test(url.protocol)) {
    refuse(field, `must be an http or https URL of at most ${maxUrlLength} characters.`);
  }
  if (url.username || url.password) refuse(field, 'must not hold a user name or password.');
  if (!policy.allowsHost(url.hostname)) refuse(field, `is not a public address. ${allowHint}`);
}

function checkHeaderValue(value: string | undefined, field: string): void {
  if (value === undefined || (value.length <= maxCredentialLength && /^[ -~]*$/.test(value))) return;
  refuse(field, `goes in an HTTP header, so it must be at most ${maxCredentialLength} printable ASCII characters.`);
}

/** `parent` is the configuration's place in the request, such as `configuration.taskPushNotificationConfig`. */
export function checkConfig(config: PushConfig, parent: string, policy: OutboundPolicy): void {
  const { url, token, authentication } = config;
  const field = (name: string): string => (parent ? `${parent}.${name}` : name);
  checkUrl(url, field('url'), policy);
  checkHeaderValue(token, field('token'));
  if (!authentication) return;
  if (!/^[\w!#$%&'*+.^`|~-]{1,64}$/.test(authentication.scheme)) {
    refuse(field('authentication.scheme'), 'must be the name of an HTTP authentication scheme, such as Bearer.');
  }
  checkHeaderValue(authentication.credentials, field('authentication.credentials'));
}
