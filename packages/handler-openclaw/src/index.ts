export type { OpenClawConfig } from './config.ts';
export { createOpenClawHandler } from './openclaw-handler.ts';
