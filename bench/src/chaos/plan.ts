import type { Step } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { Random } from './random.ts';

export const tenants = ['acme', 'globex', 'initech', 'umbrella'];

/** Every tenant has these. An admin moves the second between backends, and deletes and remakes the third. */
export const agents = { steady: 'a2a-hermes-agent', moved: 'moved', deleted: 'deleted' };

/** What one task's caller and backend will do. */
export interface PlannedTask {
  /** `<tenant>/<number>`. It is the prompt, and is in every token of the answer. */
  name: string;
  tenant: string;
  agentId: string;
  /** Tenants share these two, so that a key without the tenant would collide. */
  messageId: string;
  contextId: string;
  startsAtMs: number;
  steps: Step[];
  answer: string;
  /** Whether the caller approves each command that the run asks about. */
  verdicts: Map<string, boolean>;
  cancelsAfterMs?: number;
  streams: boolean;
  hasWebhook: boolean;
}

export interface Load {
  seed: number;
  tasks: number;
  durationMs: number;
  /** Whether every task goes to the agent that nobody edits. */
  isSteady: boolean;
}

const oddText = ['é', '😀', '\n', '"', '\\', 'data: ', '\u2028'];

function planTask(index: number, { seed, tasks, durationMs, isSteady }: Load): PlannedTask {
  const random = new Random(seed, `task ${index}`);
  const tenant = tenants[index % tenants.length] as string;
  const number = Math.floor(index / tenants.length);
  const name = `${tenant}/${number}`;
  const speak = (count: number): { tokens: string[]; everyMs: number } => ({
    tokens: Array.from({ length: count }, (_, at) => `${name}.${at}${random.pick(oddText)} `),
    everyMs: 50 + random.below(300),
  });

  const steps: Step[] = [];
  const verdicts = new Map<string, boolean>();
  const cuts = random.percent(10);
  for (let left = random.pick([0, 0, 0, 0, 0, 1, 1, 2]); left > 0; left--) {
    const command = `rm ${name}.${left}`;
    verdicts.set(command, random.percent(70));
    steps.push(speak(random.below(4)), { approval: command });
  }
  const ending = [speak(1 + random.below(8)), speak(1 + random.below(8))];
  steps.push(...ending);
  if (cuts) steps.splice(random.below(steps.length), 0, { cut: true });
  steps.push({ uses: [1000 + index, 1 + (index % 97)] });

  return {
    ...{ name, tenant, steps, verdicts },
    messageId: `message-${number}`,
    contextId: `context-${Math.floor(number / 4)}`,
    startsAtMs: (index / tasks) * durationMs,
    // Hermes' answer is the text after its last command.
    answer: ending.flatMap(({ tokens }) => tokens).join(''),
    cancelsAfterMs: random.percent(10) ? random.below(random.pick([20, 3000])) : undefined,
    streams: random.percent(50),
    hasWebhook: random.percent(50),
    agentId: isSteady
      ? agents.steady
      : random.pick([agents.steady, agents.steady, agents.moved, agents.moved, agents.deleted]),
  };
}

export function planTasks(load: Load): PlannedTask[] {
  return Array.from({ length: load.tasks }, (_, index) => planTask(index, load));
}

/** The tenants whose names appear in a text. */
export function tenantsIn(text: string): string[] {
  return tenants.filter((tenant) => text.includes(tenant));
}
