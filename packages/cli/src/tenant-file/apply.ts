import type { Json, TenantPlan } from '../api.ts';
import { CliError } from '../exit.ts';
import type { Session } from '../session.ts';
import { print, printJson, safeLine } from '../terminal.ts';
import { printPlan } from './print-plan.ts';
import { type Declared, type Mistake, readTenantFile } from './read-file.ts';
import { type Filled, fillVariables, hideVariables, isWithin } from './variables.ts';

export interface ApplyOptions {
  file: string[];
  dryRun?: boolean;
  prune?: boolean;
}

interface Checked extends Filled {
  plan: TenantPlan;
}

const literalSecret = 'is a secret, so it cannot be in the file. Write { env: NAME }, and set that variable.';
/** A tenant with a thousand agents is a thousand saves. */
const timeoutMs = 600_000;

async function send(
  { client }: Session,
  action: 'plan' | 'apply',
  [partition, { spec, references }]: [string, Filled],
  prune: boolean | undefined,
): Promise<TenantPlan> {
  const route = client.apiPath(`/tenants/${encodeURIComponent(partition)}/${action}`);
  const body: { spec: Json; prune?: boolean } = { spec, prune };
  const plan = await client.json<TenantPlan>(route, { body, signal: AbortSignal.timeout(timeoutMs) });
  const { changes, warnings, problems } = plan;
  return {
    ...plan,
    changes: changes.map((change) => ({
      ...change,
      fields: change.fields.map(({ field, ...sides }) => ({ field, ...hideVariables(sides, references) })),
    })),
    warnings: hideVariables(warnings, references),
    problems: problems.map(({ path, message }) => ({ path, message: hideVariables(message, references) })),
  };
}

async function check(session: Session, tenant: Declared, prune?: boolean): Promise<[Checked | undefined, Mistake[]]> {
  const filled = fillVariables(tenant.spec, (name) => session.host.variable?.(name));
  try {
    const plan = await send(session, 'plan', [tenant.partition, filled], prune);
    const literals = plan.secrets.filter(({ path }) => !filled.references.some((at) => isWithin(path, at.path)));
    // What the gateway says of a missing variable's stand-in is no news.
    const own = plan.problems.filter(
      ({ path, message }) => !filled.problems.some((at) => isWithin(at.path, path) && /mask|again/.test(message)),
    );
    const problems = [...filled.problems, ...literals.map(({ path }) => ({ path, message: literalSecret })), ...own];
    return [{ ...filled, plan }, problems.map(({ path, message }) => tenant.mistake(path, message))];
  } catch (error) {
    if (!(error instanceof CliError && (error.status === 400 || error.status === 413))) throw error;
    return [undefined, [tenant.mistake([], error.message)]];
  }
}

function refuse({ json }: Session, found: Mistake[]): never {
  const mistakes = found.toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  if (json) printJson({ mistakes });
  const lines = mistakes.map(({ file, line, text }) => safeLine(`${file}:${line}: ${text}`));
  throw new CliError('usage', [...new Set(lines), 'Nothing was changed.'].join('\n'));
}

async function checkFiles(session: Session, { file, prune }: ApplyOptions): Promise<Checked[]> {
  const files = await Promise.all(file.map(readTenantFile));
  const mistakes = files.flatMap((read) => read.mistakes);
  const checked = new Map<string, Checked | undefined>();
  for (const tenant of files.flatMap((read) => read.tenants)) {
    if (checked.has(tenant.partition)) mistakes.push(tenant.mistake([], 'is declared twice. Keep one.'));
    else if (!/^[^#]+#.+$/.test(tenant.partition) || !tenant.partition.isWellFormed())
      mistakes.push(tenant.mistake([], 'A partition is written {endpoint}#{part}, such as a2a#acme.'));
    else {
      const [result, found] = await check(session, tenant, prune);
      checked.set(tenant.partition, result);
      mistakes.push(...found);
    }
  }
  if (mistakes.length > 0) refuse(session, mistakes);
  return [...checked.values()].filter((result) => result !== undefined);
}

export async function applyFiles(session: Session, options: ApplyOptions): Promise<void> {
  const { dryRun = false, prune } = options;
  const plans: TenantPlan[] = [];
  for (const tenant of await checkFiles(session, options)) {
    const { partition, changes } = tenant.plan;
    const plan =
      dryRun || changes.length === 0
        ? tenant.plan
        : await send(session, 'apply', [partition, tenant], prune).catch((error: CliError) => {
            const cause = hideVariables(error.message, tenant.references);
            const advice = 'The tenants before it are applied, and it may be in part. Run this again to finish.';
            throw new CliError(error.kind, `${partition}: ${cause}\n${advice}`, error.status);
          });
    plans.push(plan);
    if (!session.json) printPlan(plan);
  }
  if (session.json) return printJson({ dryRun, tenants: plans.map(({ problems, secrets, ...plan }) => plan) });
  const count = plans.reduce((sum, { changes }) => sum + changes.length, 0);
  const changes = `${count} ${count === 1 ? 'change' : 'changes'}`;
  if (count === 0) print('There is nothing to change.');
  else print(dryRun ? `This was a dry run of ${changes}.` : `Made ${changes}.`);
}
