export { createOpenAiModule, type OpenAiModuleOptions } from './openai-module.ts';
