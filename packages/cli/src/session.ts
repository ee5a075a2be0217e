import type { Command } from 'commander';
import { GatewayClient } from './gateway-client.ts';
import type { GlobalOptions, Host } from './host.ts';
import { shellWord } from './terminal.ts';

/** What a command that talks to a gateway works with. */
export interface Session {
  client: GatewayClient;
  host: Host;
  json: boolean;
  /** A command to suggest, aimed at the same gateway and partition. */
  suggest(...words: string[]): string;
}

export async function connect(host: Host, options: GlobalOptions): Promise<Session> {
  const aim = (['url', 'partition'] as const).flatMap((name) =>
    options[name] ? `--${name} ${shellWord(options[name])}` : [],
  );
  return {
    client: new GatewayClient(await host.target(options)),
    host,
    json: options.json ?? false,
    suggest: (...words) => ['a2a-gateway', ...words.map(shellWord), ...aim].join(' '),
  };
}

/** Makes a command's action, which gets a session before its arguments and options. */
export function connected<Given extends unknown[]>(
  host: Host,
  run: (session: Session, ...given: Given) => Promise<void>,
): (this: Command, ...given: Given) => Promise<void> {
  return async function (...given) {
    await run(await connect(host, this.optsWithGlobals()), ...given);
  };
}
