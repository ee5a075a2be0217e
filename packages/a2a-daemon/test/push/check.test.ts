import { describe, expect, test } from 'vitest';
import { createOutboundPolicy } from '../../src/protocol/push/outbound-policy.ts';
import { createWebhooks } from '../../src/protocol/push/webhooks.ts';

// Only the checks run here. Nothing is sent, so no address below is contacted even if they are wrong.

function refusal(change: object, outboundAllow: string[] = []) {
  try {
    createWebhooks({ outboundAllow }).check({ id: 'a', format: '1.0', url: 'https://a.example', ...change }, 'config');
  } catch (error) {
    return error;
  }
}

describe('a URL', () => {
  test.each([
    ...['127.0.0.1', '127.1', '2130706433', '0x7f.0.0.1', '0177.0.0.1', '0.0.0.0', '127.0.0.1.', '①②⑦.0.0.1'],
    ...['10.0.0.1', '172.16.0.1', '172.31.255.255', '192.168.1.1', '169.254.1.1', '100.64.0.1', '198.18.0.1'],
    ...['224.0.0.1', '255.255.255.255', '168.63.129.16', 'localhost', 'LOCALHOST.', 'app.localhost'],
    ...['[::1]', '[::]', '[fe80::1]', '[fec0::1]', '[fd00::1]', '[ff02::1]', '[::ffff:127.0.0.1]', '[::ffff:a00:1]'],
    ...['[::7f00:1]', '[64:ff9b::a00:1]', '[2002:7f00:1::]', '[2001::1]'],
  ])('at %s is not public', (host) => {
    expect(refusal({ url: `http://${host}/hook` })).toMatchObject({
      ...{ code: 'invalid-request', field: 'config.url' },
      message: expect.stringContaining('GATEWAY_OUTBOUND_ALLOW'),
    });
  });

  test.each(['hooks.example', '172.32.0.1', '[2a00:1::1]', '[::ffff:172.32.0.1]', '[64:ff9b::ac20:1]'])(
    'at %s passes',
    (host) => expect(refusal({ url: `https://${host}:8443/hook?a=b` })).toBeUndefined(),
  );

  test.each([
    ['10.1.0.0/16', '10.1.2.3', '10.2.0.1'],
    [' 10.1.2.3 ', '[::ffff:10.1.2.3]', '10.1.2.4'],
    ['fd00::/8', '[fd12::1]', '[fe80::1]'],
    ['[::1]', 'localhost', '127.0.0.1'],
    ['LocalHost', 'localhost', '127.0.0.1'],
  ])('allowing "%s" admits %s and not %s', (entry, admitted, other) => {
    expect(refusal({ url: `http://${admitted}/` }, [entry])).toBeUndefined();
    expect(refusal({ url: `http://${other}/` }, [entry])).toMatchObject({ field: 'config.url' });
  });
});

test.each([
  ['url', { url: 'file:///hidden' }],
  ['url', { url: 'hidden' }],
  ['url', { url: 'https://user:hidden@a.example' }],
  ['url', { url: `https://a.example/${'hidden'.repeat(400)}` }],
  ['token', { token: 'hidden\r\nX-Injected: 1' }],
  ['token', { token: 'hidden'.repeat(700) }],
  ['authentication.scheme', { authentication: { scheme: 'Bearer\nhidden' } }],
  ['authentication.scheme', { authentication: { scheme: '', credentials: 'hidden' } }],
  ['authentication.credentials', { authentication: { scheme: 'Bearer', credentials: 'hidden\n' } }],
  ['authentication.credentials', { authentication: { scheme: 'Bearer', credentials: 'hidden\u010a' } }],
])('a bad %s is named and not quoted (%#)', (field, change) => {
  expect(refusal(change)).toMatchObject({ field: `config.${field}`, message: expect.not.stringContaining('hidden') });
});

test('a name on the allow list may have any address, and lends it to no other name', () => {
  const policy = createOutboundPolicy(['hooks.internal']);
  expect(policy.allowsAddress('hooks.internal', '10.0.0.1')).toBe(true);
  expect(policy.allowsAddress('a.hooks.internal', '10.0.0.1')).toBe(false);
  expect(policy.allowsAddress('other.example', 'not an address')).toBe(false);
});

test.each(['http://hooks.internal', 'hooks.internal:8080', '*.internal', '10.0.0.0/33', '10.1', '10/8', ''])(
  '"%s" is refused on the allow list',
  (entry) => expect(() => createWebhooks({ outboundAllow: [entry] })).toThrow('Give a host name, an address or a CIDR'),
);
