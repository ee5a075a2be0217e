import { createHash, createPrivateKey, createPublicKey, hkdfSync, sign } from 'node:crypto';
import type { DeviceIdentity, GatewayClientOptions } from '@openclaw/gateway-client';
import type { OpenClawConfig } from '../config.ts';

// RFC 8410 section 7: a PKCS #8 Ed25519 key is this header followed by the 32-byte seed.
const pkcs8Header = '302e020100300506032b657004220420';

/** How the official client signs in as an approver. */
export function clientOptionsOf(config: OpenClawConfig): GatewayClientOptions {
  const key = config.openclaw_api_key || undefined;
  const { origin, pathname, search } = new URL(config.openclaw_api_url);
  return {
    url: origin.replace(/^http/, 'ws') + pathname + search,
    // As over HTTP, the key may be either; OpenClaw reads the one that its auth mode names.
    token: key,
    password: key,
    clientDisplayName: 'a2a-gateway',
    // With narrower scopes, OpenClaw hides the approvals of runs that were started over HTTP.
    scopes: ['operator.admin'],
    caps: ['exec-approvals'],
    deviceIdentity: key ? deviceIdentityOf(key) : null,
    hostDeps: {
      signDevicePayload: (privateKey, payload) => sign(null, Buffer.from(payload), privateKey).toString('base64url'),
      publicKeyRawBase64UrlFromPem: (publicKey) => rawPublicKey(publicKey).toString('base64url'),
    },
    // In place of process.env. An http:// address already carries the same key unencrypted to the same host.
    env: { OPENCLAW_ALLOW_INSECURE_PRIVATE_WS: '1' },
  };
}

/** Derived from the key, so that every replica is the same device: it is paired once, and nothing is stored. */
function deviceIdentityOf(key: string): DeviceIdentity {
  const seed = Buffer.from(hkdfSync('sha256', key, '', 'a2a-gateway openclaw device', 32));
  const der = Buffer.concat([Buffer.from(pkcs8Header, 'hex'), seed]);
  const privateKey = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  const privateKeyPem = privateKey.export({ format: 'pem', type: 'pkcs8' }).toString();
  const publicKeyPem = createPublicKey(privateKeyPem).export({ format: 'pem', type: 'spki' }).toString();
  const deviceId = createHash('sha256').update(rawPublicKey(publicKeyPem)).digest('hex');
  return { deviceId, privateKeyPem, publicKeyPem };
}

function rawPublicKey(pem: string): Buffer {
  return createPublicKey(pem).export({ format: 'der', type: 'spki' }).subarray(-32);
}
