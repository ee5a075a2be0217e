import { Argument, type Command } from 'commander';
import { examples, lifetime, repeated } from '../arguments.ts';
import { path } from '../gateway-client.ts';
import type { Host } from '../host.ts';
import { connected, type Session } from '../session.ts';
import { print, printJson, remark, safeLine, shellWord } from '../terminal.ts';

interface Recipe {
  /** Over MCP, a model holds the key, so it must not approve. In a chat app, a person types the decision. */
  endpoint: 'mcp' | 'v1';
  where: string;
  settings(url: string, key: string): string;
}

const server = 'agents';
const quoted = JSON.stringify;

const recipes = {
  'claude-code': {
    endpoint: 'mcp',
    where: 'Run this in your project:',
    settings: (url, key) =>
      `claude mcp add --transport http ${server} ${shellWord(url)} --header ${shellWord(`Authorization: Bearer ${key}`)}`,
  },
  cursor: {
    endpoint: 'mcp',
    where: 'Add this to ~/.cursor/mcp.json:',
    settings: (url, key) =>
      JSON.stringify({ mcpServers: { [server]: { url, headers: { Authorization: `Bearer ${key}` } } } }, null, 2),
  },
  hermes: {
    endpoint: 'mcp',
    where: 'Install "hermes-agent[mcp]", add this to ~/.hermes/config.yaml, and restart Hermes:',
    settings: (url, key) =>
      [
        'mcp_servers:',
        `  ${server}:`,
        `    url: ${quoted(url)}`,
        '    headers:',
        `      Authorization: ${quoted(`Bearer ${key}`)}`,
      ].join('\n'),
  },
  'open-webui': {
    endpoint: 'v1',
    where:
      'Start Open WebUI with RAG_SYSTEM_CONTEXT=true. In its admin settings, under Connections, add an OpenAI\nconnection. Headers is under Advanced:',
    settings: (url, key) =>
      [`URL: ${url}`, `Key: ${key}`, 'Headers: {"X-Chat-Id": "{{CHAT_ID}}", "X-Side-Call": "{{TASK}}"}'].join('\n'),
  },
} satisfies Record<string, Recipe>;

interface ConnectOptions {
  name?: string;
  agent?: string[];
  expires?: number | 'never';
}

async function connectClient(session: Session, name: keyof typeof recipes, options: ConnectOptions): Promise<void> {
  const { client, json, suggest } = session;
  const { endpoint, where, settings }: Recipe = recipes[name];
  const { target } = client;
  const url = `${target.url}${path`/${target.endpoint}/${target.part}/`}${endpoint}`;
  const mayApprove = endpoint !== 'mcp';
  const expiresInSeconds = options.expires === 'never' ? undefined : options.expires;
  const body = { name: options.name ?? name, agents: options.agent, mayApprove, expiresInSeconds };
  const { id, key } = await client.api('POST keys', { body });
  const text = settings(safeLine(url), safeLine(key));
  if (json) return printJson({ url, key, keyId: id, mayApprove, settings: text });

  const rights = mayApprove ? 'Whoever chats with it can approve its tasks.' : 'It can call agents, and never approve.';
  remark(`Created a key, which is shown only this once. ${rights}\nTo revoke it: ${suggest('keys', 'revoke', id)}`);
  if (/^(localhost|127\..*|\[::1\])$/.test(new URL(url).hostname))
    remark("On another machine or in a container, replace the address with the gateway's public one.");
  remark(`\n${where}\n`, 'bold');
  print(text);
}

export function addConnect(program: Command, host: Host): void {
  program
    .command('connect')
    .description('make a key for an agent or a chat app, and print the settings to paste into it')
    .addArgument(new Argument('<client>').choices(Object.keys(recipes)))
    .option('--name <name>', "the key's name; default: the client's")
    .option('-a, --agent <id>', 'limit it to this agent; may be repeated', repeated)
    .option('--expires <duration>', 'such as 12h or 90d (default: never)', lifetime)
    .addHelpText('after', examples('a2a-gateway connect claude-code', 'a2a-gateway connect hermes --agent buyer'))
    .action(connected(host, connectClient));
}
