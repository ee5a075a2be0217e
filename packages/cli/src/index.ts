export { CliError, reportFailure } from './exit.ts';
export { GatewayClient, type Grant, type Target } from './gateway-client.ts';
export type { GlobalOptions, Host, HostCommand } from './host.ts';
export { runProgram } from './program.ts';
