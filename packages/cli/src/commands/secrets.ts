import type { Command } from 'commander';
import type { SealingStep } from '../api.ts';
import { examples } from '../arguments.ts';
import { CliError } from '../exit.ts';
import type { GatewayClient } from '../gateway-client.ts';
import type { Host } from '../host.ts';
import { connect } from '../session.ts';
import { print, printJson, safeLine } from '../terminal.ts';

type Sealed = Omit<SealingStep, 'cursor'>;

async function sealPartition(client: GatewayClient): Promise<Sealed> {
  let { cursor, ...total } = await client.api('POST secrets/seal', { body: {} });
  while (cursor !== undefined) {
    const step = await client.api('POST secrets/seal', { body: { cursor } });
    if (step.keyId !== total.keyId)
      throw new CliError('failed', 'The replicas have different first keys. Finish restarting them, and try again.');
    total = { ...total, sealed: total.sealed + step.sealed, unopened: [...total.unopened, ...step.unopened] };
    cursor = step.cursor;
  }
  return { ...total, unopened: [...new Set(total.unopened)] };
}

async function seal(host: Host, command: Command): Promise<void> {
  const options = command.optsWithGlobals();
  const { client, json } = await connect(host, options);
  const names = options.partition
    ? [options.partition]
    : (await client.api('GET tenants')).tenants.flatMap(({ partition, status }) =>
        status === 'deleted' ? [] : partition,
      );
  const partitions: (Sealed & { partition: string })[] = [];
  for (const partition of names) {
    const done = await sealPartition((await connect(host, { ...options, partition })).client);
    partitions.push({ partition, ...done });
    if (json) continue;
    print(safeLine(`${partition}: sealed ${done.sealed} with the key ${done.keyId}.`));
    for (const place of done.unopened) print(safeLine(`  No key opens ${place}`));
  }
  if (json) printJson({ partitions });
  if (partitions.some(({ unopened }) => unopened.length > 0))
    throw new CliError('failed', 'Some secrets were left as they are. Add their key to GATEWAY_ENCRYPTION_KEYS.');
}

export function addSecrets(program: Command, host: Host): void {
  program
    .command('secrets')
    .description('encrypt stored secrets')
    .command('seal')
    .description('put every secret under the first of GATEWAY_ENCRYPTION_KEYS, in all partitions or in --partition')
    .addHelpText('after', examples('a2a-gateway secrets seal'))
    .action((_options, command: Command) => seal(host, command));
}
