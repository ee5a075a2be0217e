import { styleText } from 'node:util';
import { type Command, Option } from 'commander';
import { duration, examples } from '../arguments.ts';
import { endpoints } from '../check/endpoints.ts';
import { Blocked, Probe } from '../check/probe.ts';
import { type Step, steps } from '../check/steps.ts';
import { CliError, exitCodes, messageOf } from '../exit.ts';
import type { Host } from '../host.ts';
import { connected, type Session } from '../session.ts';
import { print, printJson, safeLine } from '../terminal.ts';

interface Result {
  name: string;
  passed: boolean;
  detail: string;
  hint?: string;
  /** An endpoint that the gateway does not serve, which is no failure. */
  off?: boolean;
}

const blockedHint = 'Fix the failure above first.';

function hintFor(error: unknown, step: Step): string {
  if (error instanceof Blocked) return blockedHint;
  const status = error instanceof CliError ? error.status : undefined;
  if (status === 503 && step.name !== 'readiness') return 'See whether the database runs.';
  return status === 403 ? "The check needs an operator's or admin's token for this --partition." : step.hint;
}

async function runStep(step: Step, probe: Probe): Promise<Result> {
  try {
    return { name: step.name, passed: true, detail: await step.run(probe) };
  } catch (error) {
    if (endpoints.includes(step) && error instanceof CliError && error.status === 404)
      return { name: step.name, passed: false, off: true, detail: 'it is not served (HTTP 404)' };
    return { name: step.name, passed: false, detail: messageOf(error), hint: hintFor(error, step) };
  }
}

function show({ name, passed, off, detail, hint }: Result): void {
  const failure = off ? styleText('yellow', 'OFF ') : styleText('red', 'FAIL');
  print(`${passed ? styleText('green', 'PASS') : failure}  ${name.padEnd(22)}${safeLine(detail)}`);
  // Repeated under a dozen steps, this hint would bury the one that helps.
  if (hint && hint !== blockedHint) print(styleText('dim', `${' '.repeat(28)}Hint: ${hint}`));
}

async function check({ client, json }: Session, options: { agent?: string; timeout: number }): Promise<void> {
  using probe = new Probe(client, { agentId: options.agent, timeoutMs: options.timeout * 1000 });
  async function runAll(list: readonly Step[]): Promise<Result[]> {
    const results: Result[] = [];
    for (const step of list) {
      const result = await runStep(step, probe);
      results.push(result);
      if (!json) show(result);
    }
    return results;
  }
  const results = { steps: await runAll(steps), endpoints: await runAll(endpoints) };
  const passed = [...results.steps, ...results.endpoints].every((result) => result.passed || result.off);
  const score = (list: Result[]): string => `${list.filter((result) => result.passed).length} of ${list.length}`;
  if (json) printJson({ passed, ...results });
  else print(`\n${score(results.steps)} steps passed. ${score(results.endpoints)} other endpoints passed.`);
  if (!passed) process.exitCode = exitCodes.failed;
}

export function addCheck(program: Command, host: Host): void {
  program
    .command('check')
    .description('verify a deployment end to end; it sends the agent two short tasks')
    .option('-a, --agent <id>', "default: the gateway's default agent")
    .addOption(new Option('--timeout <duration>', 'how long the agent may take').argParser(duration).default(120, '2m'))
    .addHelpText(
      'after',
      examples('a2a-gateway check', 'a2a-gateway check --url https://agents.example.com --token $TOKEN --json'),
    )
    .action(connected(host, check));
}
