import type { Command } from 'commander';
import type { Agent, Json, Settings } from '../api.ts';
import { examples, repeated } from '../arguments.ts';
import { CliError } from '../exit.ts';
import type { GatewayClient } from '../gateway-client.ts';
import type { Host } from '../host.ts';
import { connected, type Session } from '../session.ts';
import { print, printJson, printTable, remark, safeLine } from '../terminal.ts';

interface AddOptions {
  type?: string;
  name?: string;
  description?: string;
  requireApproval?: boolean;
  set?: string[];
  setEnv?: string[];
  setJson?: string[];
  unset?: string[];
}

const maxTries = 5;

function pairs(
  flag: string,
  given: readonly string[] = [],
  convert: (text: string, key: string) => Json,
): [string, Json][] {
  return given.map((pair) => {
    const [, key, text = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!key) throw new CliError('usage', `${flag} takes key=value.`);
    return [key, convert(text, key)];
  });
}

/** The errors here name the key and never its value, which may be a secret given by mistake. */
function fromEnvironment(host: Host, name: string, key: string): string {
  const value = host.variable?.(name);
  if (!value) throw new CliError('usage', `--set-env takes key=VARIABLE, and the variable for ${key} is not set.`);
  return value;
}

function fromJson(text: string, key: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    throw new CliError('usage', `--set-json takes key=JSON, and the value of ${key} is not JSON.`);
  }
}

function changedMetadata(host: Host, stored: Settings, options: AddOptions): Settings {
  const named = {
    agent_type: options.type,
    description: options.description,
    require_approval: options.requireApproval,
  };
  return Object.fromEntries([
    ...Object.entries(stored).filter(([key]) => !options.unset?.includes(key)),
    ...Object.entries(named).filter((entry): entry is [string, string | boolean] => entry[1] !== undefined),
    ...pairs('--set', options.set, String),
    ...pairs('--set-env', options.setEnv, (name, key) => fromEnvironment(host, name, key)),
    ...pairs('--set-json', options.setJson, fromJson),
  ]);
}

/** Metadata takes any key, so a misspelt address would quietly leave the agent on the environment's backend. */
async function warnOfUnknownSettings(client: GatewayClient, { type, metadata }: Agent): Promise<void> {
  const { handlers } = await client.api('GET handlers');
  const known = Object.keys(handlers.find(({ name }) => name === type)?.schema.properties ?? {});
  const unknown = Object.keys(metadata ?? {}).filter((key) => key.startsWith(`${type}_`) && !known.includes(key));
  for (const key of unknown) {
    remark(safeLine(`${type} ignores ${key}; remove it with --unset. Its settings are: ${known.join(', ')}.`), 'red');
  }
}

function findAgent(client: GatewayClient, id: string): Promise<Agent | undefined> {
  return client.api('GET agents/{id}', { id }).catch((error: unknown) => {
    if (error instanceof CliError && error.kind === 'notFound') return undefined;
    throw error;
  });
}

/** The options name only what changes, so after someone else's save they are applied to that one's result. */
async function save(
  { client, host }: Session,
  id: string,
  options: AddOptions,
): Promise<{ agent: Agent; isNew: boolean }> {
  for (let tries = 1; ; tries += 1) {
    const stored = await findAgent(client, id);
    const body = { name: options.name, metadata: changedMetadata(host, stored?.metadata ?? {}, options) };
    try {
      return {
        agent: await client.api('PUT agents/{id}', { id, body, etag: stored ? stored.etag : null }),
        isNew: !stored,
      };
    } catch (error) {
      if (!(error instanceof CliError && error.status === 412) || tries === maxTries) throw error;
    }
  }
}

async function add(session: Session, id: string, options: AddOptions): Promise<void> {
  const { client, json } = session;
  const { agent, isNew } = await save(session, id, options);
  if (json) return printJson(agent);
  print(safeLine(`${isNew ? 'Added' : 'Updated'} ${agent.id} (${agent.type}). Its card: ${agent.cardUrl}`));
  for (const warning of agent.warnings ?? []) remark(safeLine(warning), 'red');
  await warnOfUnknownSettings(client, agent);
  const { status, detail } = await client.api('GET agents/{id}/health', { id });
  if (status !== 'ok' && status !== 'unchecked') remark(`It cannot run yet. ${safeLine(detail ?? status)}`, 'red');
}

async function list({ client, json }: Session): Promise<void> {
  const { agents } = await client.api('GET agents');
  if (json) return printJson({ agents });
  const notes = (agent: Agent): string =>
    [
      agent.isDefault && 'default',
      agent.builtIn && 'built in',
      agent.requiresApproval && 'needs approval',
      agent.problem,
      ...(agent.warnings ?? []),
    ]
      .filter(Boolean)
      .join('; ');
  printTable(
    ['ID', 'TYPE', 'STATUS', 'NAME', 'CARD', 'NOTES'],
    agents.map((agent) => [agent.id, agent.type, agent.status, agent.name, agent.cardUrl, notes(agent)]),
  );
}

async function remove({ client, json }: Session, id: string): Promise<void> {
  const { etag } = await client.api('GET agents/{id}', { id });
  await client.api('DELETE agents/{id}', { id, etag });
  const restored = await findAgent(client, id);
  if (!restored?.builtIn) return json ? printJson({ removed: id }) : print(`Removed ${safeLine(id)}.`);
  if (json) printJson({ removed: id, restored });
  else print(`Removed the settings of ${safeLine(id)}.`);
  const approval = restored.requiresApproval ? 'Its tasks need approval' : 'Its tasks need no approval';
  remark(
    safeLine(`${id} is built in, so it is now ${restored.status} with its built-in settings. ${approval}.`),
    'red',
  );
}

export function addAgents(program: Command, host: Host): void {
  const help = examples(
    'a2a-gateway agents add research --type hermes --set hermes_api_url=http://127.0.0.1:8642 --set-env hermes_api_key=RESEARCH_KEY',
    'a2a-gateway agents add buyer --type demo --require-approval --partition a2a#acme',
  );
  const agents = program.command('agents').description("manage a partition's agents").addHelpText('after', help);
  agents
    .command('add')
    .description('add an agent, or change one and keep its other settings')
    .argument('<id>')
    .option('--type <handler>', 'hermes, openclaw, langgraph, a2a, demo, or a handler of your own')
    .option('--name <text>', 'shown on its card')
    .option('--description <text>', 'shown on its card')
    .option('--require-approval', 'pause every task until someone else approves it')
    .option('--set <key=value>', 'a setting; may be repeated, like the next three', repeated)
    .option(
      '--set-env <key=VARIABLE>',
      "a setting read from a variable, which keeps a secret out of the shell's history",
      repeated,
    )
    .option('--set-json <key=JSON>', 'a setting that is not text', repeated)
    .option('--unset <key>', 'remove a setting', repeated)
    .addHelpText('after', help)
    .action(connected(host, add));
  agents
    .command('list')
    .description("list the agents with their cards' URLs, and say which cannot run")
    .action(connected(host, list));
  agents
    .command('remove')
    .description('remove an agent; its tasks stay')
    .argument('<id>')
    .action(connected(host, remove));
}
