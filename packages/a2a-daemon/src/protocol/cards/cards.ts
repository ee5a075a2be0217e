import { hash, type KeyObject } from 'node:crypto';
import type { Agent, AgentDirectory } from '@a2a-gateway/engine';
import { type Access, DaemonError } from '@a2a-gateway/engine';
import { LRUCache } from 'lru-cache';
import { type PublicUrl, resolvePublicUrl } from '../public-url.ts';
import { buildCard, type CardForms } from './build-card.ts';
import { type CardSecurity, type CardSecurityScheme, readCardSecurity } from './card-security.ts';
import { type CardSigner, createCardSigner } from './card-signer.ts';

/** A card for as long as nothing in it changes. */
export interface CardRevision {
  /** The same on every replica, since it leaves out the signatures, which may be randomised. */
  digest: string;
  /** When this replica first saw it. No stored time would do: a card also follows from defaults and options. */
  since: Date;
  forms: Promise<CardForms>;
}

export interface CardOptions {
  publicUrl?: PublicUrl;
  publicGrpcAddress?: string;
  cardSigningKey?: string | KeyObject;
  previousCardSigningKey?: string | KeyObject;
  cardSecuritySchemes?: Readonly<Record<string, CardSecurityScheme>>;
  rootCard?: boolean;
}

/** `http` is the public card without gRPC, for clients that refuse a card with an interface at another origin. */
type CardKind = 'public' | 'http' | 'extended';

/** Makes agents' cards, and signs each revision once. */
export class Cards {
  readonly signer: CardSigner | undefined;
  readonly servesRoot: boolean;
  readonly #security: CardSecurity;
  readonly #agents: () => AgentDirectory;
  readonly #options: CardOptions;
  readonly #revisions = new LRUCache<string, CardRevision>({ max: 2_000 });

  /** It checks its options before the engine starts, so it is handed the agents later. */
  constructor(agents: () => AgentDirectory, options: CardOptions) {
    const { publicUrl } = options;
    const keys = [options.cardSigningKey, options.previousCardSigningKey].flatMap((key) => key || []);
    if (keys.length > 0 && !publicUrl) {
      throw new TypeError('Signed cards need the public URL. Without it, a Host header would choose what is signed.');
    }
    this.signer = keys.length > 0 ? createCardSigner(keys) : undefined;
    this.servesRoot = options.rootCard ?? true;
    this.#security = readCardSecurity(options.cardSecuritySchemes);
    this.#agents = agents;
    this.#options = options;
  }

  /** The base of the URLs in a card. A signed card never takes it from the request. */
  baseUrl(requestBaseUrl: string): string {
    const { publicUrl } = this.#options;
    const isFixed = this.signer !== undefined || typeof publicUrl === 'string';
    return (isFixed ? resolvePublicUrl(publicUrl) : undefined) ?? requestBaseUrl;
  }

  /** Nothing for an agent that is unknown, inactive or misconfigured: a stranger is not told which. */
  async public(
    partition: string,
    agentId: string,
    requestBaseUrl: string,
    kind: Exclude<CardKind, 'extended'>,
  ): Promise<CardRevision | undefined> {
    const agent = await this.#agents()
      .find(partition, agentId)
      .catch((error: unknown) => {
        if (!DaemonError.is(error, 'agent-misconfigured')) throw error;
      });
    return agent?.active ? this.#revision(agent, partition, requestBaseUrl, kind) : undefined;
  }

  /** The card for a caller who may use the agent. */
  async extended(access: Access, requestBaseUrl: string): Promise<CardForms> {
    const agent = await this.#agents().resolve(access, access.agentId);
    return (await this.#revision(agent, access.partition, requestBaseUrl, 'extended')).forms;
  }

  async #revision(agent: Agent, partition: string, requestBaseUrl: string, kind: CardKind): Promise<CardRevision> {
    const publicUrl = this.baseUrl(requestBaseUrl);
    const grpcAddress = kind === 'http' ? undefined : this.#options.publicGrpcAddress;
    const forms = buildCard(agent, {
      partition,
      publicUrl,
      grpcAddress,
      security: this.#security,
      extended: kind === 'extended',
    });
    const digest = hash('sha256', JSON.stringify([forms['1.0'], await this.signer?.publicKeys()]), 'base64url');
    const key = JSON.stringify([partition, agent.id, publicUrl, kind]);
    const known = this.#revisions.get(key);
    if (known?.digest === digest) return known;
    const revision = {
      digest,
      since: new Date(),
      forms: this.signer?.sign(forms, publicUrl) ?? Promise.resolve(forms),
    };
    this.#revisions.set(key, revision);
    return revision;
  }
}
