export type { LangGraphConfig } from './config.ts';
export { createLangGraphHandler } from './langgraph-handler.ts';
