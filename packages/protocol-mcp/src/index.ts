export { createMcpModule } from './mcp-module.ts';
export type { McpOptions } from './mcp-options.ts';
