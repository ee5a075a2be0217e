export { CliError, reportFailure } from './exit.ts';
export { type Attachment, GatewayClient, type Grant, type MessageOptions, type Target } from './gateway-client.ts';
export type { GlobalOptions, Host, HostCommand } from './host.ts';
export { runProgram } from './program.ts';
