import { createPrivateKey, createPublicKey, KeyObject } from 'node:crypto';
import { type AgentCard, canonicalizeAgentCard } from '@a2a-js/sdk';
import canonicalize from 'canonicalize';
import { calculateJwkThumbprint, FlattenedSign } from 'jose';
import type { CardForms } from './build-card.ts';

export const keySetPath = '/.well-known/jwks.json';

/** A JWK, with its thumbprint as `kid`. */
type PublicKey = { kid: string; alg: string };

export interface CardSigner {
  publicKeys(): Promise<PublicKey[]>;
  sign(forms: CardForms, publicUrl: string): Promise<CardForms>;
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

/** Verifiers disagree on a card's canonical form, and each needs only one signature that holds. */
function payloadsOf(forms: CardForms): string[] {
  // The SDK declares a parsed card here, but reads JSON.
  const card = forms['1.0'] as AgentCard;
  return [
    canonicalizeAgentCard(card),
    // The JavaScript SDK loses the security schemes of a card that it has parsed.
    canonicalizeAgentCard({ ...card, securitySchemes: {} }),
    // Section 8.4.1, for each form as it is served. The SDKs depart from it by dropping `securityRequirements`.
    ...Object.values(forms).map((form) => String(canonicalize(form))),
  ];
}

function readSigningKey(given: string | KeyObject): { key: KeyObject; publicKey(): Promise<PublicKey> } {
  const key = readKey(given);
  const alg = key && algorithmOf(key);
  if (!key || !alg) {
    throw new TypeError(
      'The card signing key must be an unencrypted private key in PEM: EC (P-256, P-384, P-521), Ed25519, or RSA of ' +
        '2048 bits or more. Make one with: openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256',
    );
  }
  const jwk = createPublicKey(key).export({ format: 'jwk' });
  return { key, publicKey: async () => ({ ...jwk, kid: await calculateJwkThumbprint(jwk), alg, use: 'sig' }) };
}

/** Every key signs, so that during a rotation a verifier needs only the one that it knows. */
export function createCardSigner(given: readonly (string | KeyObject)[]): CardSigner {
  const keys = given.map(readSigningKey);
  return {
    publicKeys: () => Promise.all(keys.map(({ publicKey }) => publicKey())),
    async sign(forms, publicUrl) {
      const payloads = payloadsOf(forms);
      const signatures = await Promise.all(
        keys.flatMap(({ key, publicKey }) =>
          payloads.map(async (payload) => {
            const { alg, kid } = await publicKey();
            const header = { alg, typ: 'JOSE', kid, jku: publicUrl + keySetPath };
            const jws = await new FlattenedSign(Buffer.from(payload)).setProtectedHeader(header).sign(key);
            return { protected: jws.protected, signature: jws.signature };
          }),
        ),
      );
      return { '1.0': { ...forms['1.0'], signatures }, '0.3': { ...forms['0.3'], signatures } };
    },
  };
}
