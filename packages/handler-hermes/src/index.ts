export type { HermesConfig } from './config.ts';
export { createHermesHandler } from './hermes-handler.ts';
export type { HermesCheckpoint } from './run-follower.ts';
