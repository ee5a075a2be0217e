export { createA2AHandler } from './a2a-handler.ts';
export type { A2AConfig } from './config.ts';
