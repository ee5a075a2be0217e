export type { HermesConfig } from './config.ts';
export { createHermesHandler } from './hermes-handler.ts';
