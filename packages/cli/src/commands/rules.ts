import { type Command, InvalidArgumentError } from 'commander';
import type { Json } from '../api.ts';
import { examples } from '../arguments.ts';
import { CliError } from '../exit.ts';
import type { Host } from '../host.ts';
import { connected, type Session } from '../session.ts';
import { print, printJson, safeLine } from '../terminal.ts';

interface TryOptions {
  rules?: Json;
  text?: string;
  data?: Json;
  tool?: string;
  arguments?: Json;
  caller?: string;
}

function json(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('It must be JSON.');
  }
}

async function storedRules({ client }: Session, id: string, key: string): Promise<Json> {
  const rules =
    (await client.api('GET agents/{id}', { id })).metadata?.[key] ?? (await client.api('GET defaults')).settings[key];
  if (rules === undefined)
    throw new CliError('usage', `Neither the agent nor the defaults have ${key}. Give some with --rules.`);
  return rules;
}

async function tryRules(
  session: Session,
  agentId: string,
  { rules: given, caller, ...sample }: TryOptions,
): Promise<void> {
  const kind = sample.tool === undefined && sample.arguments === undefined ? 'request' : 'tool';
  const rules =
    given ?? (await storedRules(session, agentId, kind === 'tool' ? 'tool_approval_rules' : 'approval_rules'));
  const who = caller === undefined ? undefined : ({ subject: caller, role: 'caller' } as const);
  const verdict = await session.client.api('POST rules/try', {
    body: { kind, rules, sample: { ...sample, agentId, caller: who } },
  });
  if (session.json) return printJson(verdict);
  const { outcome, approvers, rule = 0, problem } = verdict;
  const people = outcome === 'ask' ? ` ${approvers} ${approvers === 1 ? 'person' : 'people'}` : '';
  print(safeLine(`${outcome}${people}. ${problem ?? `Rule ${rule + 1} matched.`}`));
}

export function addRules(program: Command, host: Host): void {
  program
    .command('rules')
    .description('try approval rules')
    .command('try')
    .description("say what an agent's rules make of a message or a tool call; nothing is sent")
    .argument('<agent>')
    .option('--text <text>', "the message's text")
    .option('--data <json>', "the message's data part", json)
    .option('--tool <name>', 'try tool_approval_rules on a call of this tool')
    .option('--arguments <json>', "the call's arguments", json)
    .option('--caller <subject>', 'who sends it (default: you)')
    .option('--rules <json>', 'rules to try in place of the saved ones', json)
    .addHelpText('after', examples(`a2a-gateway rules try buyer --data '{"amount": 700}'`))
    .action(connected(host, tryRules));
}
