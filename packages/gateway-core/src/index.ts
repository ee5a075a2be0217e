export type { AdmissionRequest, Admit } from './access/admission.ts';
export { type Authenticator, type AuthProvider, bearerToken, type Login } from './access/authenticator.ts';
export { principalFromClaims } from './access/claims.ts';
export {
  isPartitionPattern,
  matchesPartition,
  mayUsePartition,
  partitionKey,
  splitPartition,
} from './access/partition.ts';
export type { Principal, Role } from './access/principal.ts';
export { type CognitoProviderOptions, createCognitoProvider } from './auth/cognito-provider.ts';
export type { GroupGrants } from './auth/groups.ts';
export { createLocalProvider, type LocalProviderOptions } from './auth/local-provider.ts';
export { createOidcProvider, type OidcProviderOptions } from './auth/oidc-provider.ts';
export { type SigningOptions, signToken, type TokenGrant } from './auth/sign-token.ts';
export { type LocalUser, loadUsers } from './auth/users-file.ts';
export { ConfigFileError } from './config-error.ts';
export { createLogger } from './create-logger.ts';
export { HttpError } from './http/http-error.ts';
export type { RequestLimits } from './limits.ts';
export type { Logger } from './logger.ts';
export { loadManifest } from './manifest/load-manifest.ts';
export type { ManifestOptions, ModuleFactory } from './manifest/manifest-options.ts';
export { createMemoryBudget, type Hold, type MemoryBudget } from './memory/memory-budget.ts';
export type { EntryPoint, GatewayModule, RequestContext, Route } from './module.ts';
export type { RateCounter, RateLimitOptions } from './rate-limit/limiter.ts';
export { createRouter, type GatewayRouter } from './routes/create-router.ts';
export type { RouterOptions } from './routes/dispatcher.ts';
export type { Manifest } from './routes/route-table.ts';
export { createGateway, type Gateway, type GatewayOptions } from './server/create-gateway.ts';
export type { EventStream, EventStreamOptions } from './sse/event-stream.ts';
