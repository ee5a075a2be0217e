import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentHandler } from '../agent-handler.ts';
import { HandlerError } from '../handler-error.ts';
import { checkDeclaration, checkNoSecret, messagesOf, parseConfig } from './check-config.ts';
import { ContractError, within } from './contract-error.ts';
import { crashesOf } from './crashes.ts';
import { runTurn } from './run-turn.ts';
import type { HandlerSource, RunOptions, RunResult } from './run-types.ts';

/** A message and its outcome. It is sent several times, each in a new conversation, so it must be repeatable. */
export interface Scenario
  extends Pick<
    RunOptions,
    | 'message'
    | 'replies'
    | 'history'
    | 'systemPrompt'
    | 'mode'
    | 'partition'
    | 'caller'
    | 'agentId'
    | 'metadata'
    | 'acceptedOutputModes'
    | 'extensions'
    | 'referenceTaskIds'
  > {
  /** Settings that differ from the shared ones. */
  config?: Record<string, unknown>;
  /** `state` defaults to `completed`. `error` is matched against the message that a caller would read. */
  expect: { state?: RunResult['state']; text?: string | RegExp; error?: string | RegExp };
  /** `false` skips the simulated crashes, for a run that cannot outlive its connection. */
  takeover?: boolean;
  /**
   * Counts what must not be repeated, such as all payments so far. With it, the run is crashed after each of its
   * events, and must never act more often than it does undisturbed.
   */
  actions?: () => number | Promise<number>;
}

/** What `checkHandler` needs to know about the backend. */
export interface CheckOptions extends Pick<RunOptions, 'config' | 'timeoutMs' | 'abortTimeoutMs'> {
  scenarios: Scenario[];
  /** A message whose run yields an event and then goes on until it is stopped. `stopped` asks the backend if it was. */
  endless?: { message: RunOptions['message']; stopped?: () => boolean | Promise<boolean> };
  /** Changes to `config` that the backend refuses, such as a wrong key or a closed port. */
  refusedConfigs?: Record<string, unknown>[];
}

/**
 * Checks a handler against the contract, with any test runner or none. Throws a `ContractError` at the first violation.
 *
 * It checks the config spec and `health`, each scenario's outcome and events, and that no secret is in an event or an
 * error. It cancels paused and endless runs, and crashes a handler with `resume` after the first, second and last piece
 * of text, and around each reply: the task may then fail, but never has a wrong answer.
 *
 * It has no clock or queue, so it lapses no approval and tries nothing again. It does not hold messages to `accepts`,
 * sees a repeated action only through `actions`, and finds a secret only verbatim and from six characters on.
 *
 * @example
 * await checkHandler(createHandler, { config: { url }, scenarios: [{ message: 'Hi', expect: { text: 'Hello' } }] });
 */
export async function checkHandler(source: HandlerSource, options: CheckOptions): Promise<void> {
  const { config = {}, timeoutMs = 30_000, abortTimeoutMs, scenarios, endless, refusedConfigs = [] } = options;
  if (scenarios.length === 0) throw new ContractError('checkHandler needs at least one scenario.');
  const shared = { config, timeoutMs, abortTimeoutMs };
  const handler = typeof source === 'function' ? source() : source;
  try {
    await step('Declaration', () => checkDeclaration(handler, config));
    await step('Health', async () => {
      const cause = await healthError(handler, config, timeoutMs);
      if (cause) throw new ContractError(`health refused working settings: ${cause.message}`, { cause });
    });
    for (const [index, scenario] of scenarios.entries()) {
      const run = { ...shared, ...scenario, config: { ...config, ...scenario.config } };
      await step(`Scenario ${index + 1}`, () => checkScenario(source, handler, run));
    }
    if (endless) await step('Endless run', () => checkEndless(source, { ...shared, ...endless }));
    for (const [index, changes] of refusedConfigs.entries()) {
      const run = { ...shared, config: { ...config, ...changes }, message: scenarios[0]?.message ?? '' };
      await step(`Refused config ${index + 1}`, () => checkRefusal(source, handler, run));
    }
  } finally {
    if (handler !== source) await handler.close?.();
  }
}

async function step<T>(name: string, check: () => Promise<T>): Promise<T> {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof ContractError)) throw error;
    throw new ContractError(`${name}: ${error.message}`, { cause: error.cause });
  }
}

async function checkScenario(source: HandlerSource, handler: AgentHandler, run: Scenario & RunOptions): Promise<void> {
  const counted = async (changes: Partial<RunOptions>): Promise<RunResult & { actions: number }> => {
    const before = (await run.actions?.()) ?? 0;
    const result = await runTurn(source, { ...run, ...changes });
    return { ...result, actions: ((await run.actions?.()) ?? 0) - before };
  };
  const plain = await counted({});
  checkOutcome(plain, run.expect);
  if (Array.isArray(run.replies) && plain.pauses.length < run.replies.length) {
    throw new ContractError(`There are ${run.replies.length} replies, but ${plain.pauses.length} pauses came.`);
  }
  if (plain.pauses.length > 0) {
    await step('cancel while paused', () => runTurn(source, { ...run, cancelWhen: ({ type }) => type === 'pause' }));
  }
  if (!handler.resume || run.takeover === false || plain.state !== 'completed') return;

  for (const { name, options, mustComplete } of crashesOf(handler, plain, run.actions !== undefined)) {
    await step(name, async () => {
      const result = await counted(options);
      if (result.actions > plain.actions) {
        throw new ContractError(
          `It acted ${result.actions} times, not ${plain.actions}. Yield a durable checkpoint before the action, ` +
            'and do not repeat the action when resume gets that checkpoint.',
        );
      }
      if (mustComplete || result.state === 'completed') checkOutcome(result, { text: run.expect.text ?? plain.text });
    });
  }
}

function checkOutcome(result: RunResult, { state = 'completed', text, error }: Scenario['expect']): void {
  const cause = result.error;
  if (result.state !== state) {
    throw new ContractError(`Expected ${state}, got ${result.state}${cause ? `: ${cause.message}` : '.'}`, { cause });
  }
  if (text !== undefined && !(typeof text === 'string' ? result.text === text : result.text.match(text))) {
    throw new ContractError(`Expected the answer ${show(text)}, got ${show(result.text)}.`);
  }
  if (error === undefined) return;
  if (!HandlerError.is(cause)) throw new ContractError('Callers can read only a HandlerError. Throw one.', { cause });
  if (!(typeof error === 'string' ? cause.message.includes(error) : cause.message.match(error))) {
    throw new ContractError(`Expected the error ${show(error)}, got ${show(cause.message)}.`, { cause });
  }
}

function show(value: string | RegExp): string {
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}

async function checkEndless(
  source: HandlerSource,
  run: RunOptions & NonNullable<CheckOptions['endless']> & { timeoutMs: number },
): Promise<void> {
  checkOutcome(await runTurn(source, { ...run, cancelWhen: () => true }), { state: 'canceled' });
  const deadline = Date.now() + run.timeoutMs;
  while (run.stopped && !(await run.stopped())) {
    if (Date.now() > deadline) throw new ContractError('The backend is still running after the cancel.');
    await sleep(20);
  }
}

async function checkRefusal(
  source: HandlerSource,
  handler: AgentHandler,
  run: RunOptions & { config: Record<string, unknown>; timeoutMs: number },
): Promise<void> {
  checkOutcome(await runTurn(source, run), { state: 'failed', error: '' });
  if (!handler.health) return;
  const cause = await healthError(handler, run.config, run.timeoutMs);
  if (!HandlerError.is(cause)) throw new ContractError('health must throw a HandlerError for it.', { cause });
}

async function healthError(
  handler: AgentHandler,
  settings: Record<string, unknown>,
  timeoutMs: number,
): Promise<Error | undefined> {
  const config = await parseConfig(handler, settings);
  try {
    await within(timeoutMs, 'health did not return', Promise.resolve(handler.health?.(config)));
    return undefined;
  } catch (error) {
    if (error instanceof ContractError) throw error;
    checkNoSecret(handler, config, 'an error from health', messagesOf(error));
    return error instanceof Error ? error : new Error(String(error));
  }
}
