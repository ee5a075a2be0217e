import { createPrivateKey, createPublicKey, KeyObject } from 'node:crypto';
import type { AgentCard } from '@a2a-js/sdk';
import type { Card, CardSignature } from './build-card.ts';

export const keySetPath = '/.well-known/jwks.json';

export interface CardSigner {
  /** The public key as a JWK, with its thumbprint as `kid`. */
  publicKey(): Promise<{ kid: string; alg: string }>;
  sign(card: Card, publicUrl: string): Promise<CardSignature[]>;
}

const curveAlgorithms: Record<string, string> = { prime256v1: 'ES256', secp384r1: 'ES384', secp521r1: 'ES512' };

function algorithmOf({ type, asymmetricKeyType, asymmetricKeyDetails = {} }: KeyObject): string | undefined {
  const { namedCurve = '', modulusLength = 0 } = asymmetricKeyDetails;
  if (type !== 'private') return undefined;
  if (asymmetricKeyType === 'ed25519') return 'EdDSA';
  return asymmetricKeyType === 'rsa' && modulusLength >= 2048 ? 'RS256' : curveAlgorithms[namedCurve];
}

function readKey(given: string | KeyObject): KeyObject | undefined {
  try {
    // A PEM key in an environment variable often has `\n` for its line breaks.
    return given instanceof KeyObject ? given : createPrivateKey(given.replaceAll('\\n', '\n').trim());
  } catch {
    return undefined;
  }
}

export function createCardSigner(given: string | KeyObject): CardSigner {
  const key = readKey(given);
  const alg = key && algorithmOf(key);
  if (!key || !alg) {
    throw new TypeError(
      'The card signing key must be an unencrypted private key in PEM: EC (P-256, P-384, P-521), Ed25519, or RSA of ' +
        '2048 bits or more. Make one with: openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256',
    );
  }
  const jwk = createPublicKey(key).export({ format: 'jwk' });

  const publicKey: CardSigner['publicKey'] = async () => {
    const { calculateJwkThumbprint } = await import('jose');
    return { ...jwk, kid: await calculateJwkThumbprint(jwk), alg, use: 'sig' };
  };

  return {
    publicKey,
    async sign(card, publicUrl) {
      const [{ FlattenedSign }, { canonicalizeAgentCard }] = await Promise.all([import('jose'), import('@a2a-js/sdk')]);
      const header = { alg, typ: 'JOSE', kid: (await publicKey()).kid, jku: publicUrl + keySetPath };
      // The JavaScript SDK loses the security schemes of a card that it has parsed, and can then verify only the second.
      const forms = [card, { ...card, securitySchemes: {} }];
      return Promise.all(
        forms.map(async (form) => {
          const payload = Buffer.from(canonicalizeAgentCard(form as unknown as AgentCard));
          const jws = await new FlattenedSign(payload).setProtectedHeader(header).sign(key);
          return { protected: jws.protected ?? '', signature: jws.signature };
        }),
      );
    },
  };
}
