import { noUsage, type UsageChange, type UsageCounts, usageCounters } from '../store/usage.ts';
import type { Price } from './task-event.ts';
import { isFinished, type TaskState } from './task-state.ts';

export const nanosPerUnit = 1e9;
const maxTokens = 1e12;

/** A backend can report anything, and no report may keep a task's entry from being stored. */
function tokensOf(reported: number): number {
  return reported > 0 ? Math.min(Math.round(reported), maxTokens) : 0;
}

function nanoCostOf(price: Price, inputTokens: number, outputTokens: number, isCompleted: boolean): number {
  const { perTask = 0, perMillionInputTokens = 0, perMillionOutputTokens = 0 } = price;
  const forTokens = (inputTokens * perMillionInputTokens + outputTokens * perMillionOutputTokens) / 1e6;
  return Math.round((forTokens + (isCompleted ? perTask : 0)) * nanosPerUnit);
}

/** All that a task has added to the ledger so far. */
function countsOf(state: TaskState): UsageCounts {
  const { request, usage, run, current } = state;
  const [inputTokens, outputTokens] = [tokensOf(usage.inputTokens), tokensOf(usage.outputTokens)];
  const hasRun = run.turn > 0 || run.phase !== 'queued';
  return {
    tasks: 1,
    unknownTasks: isFinished(state) && hasRun && inputTokens + outputTokens === 0 ? 1 : 0,
    unpricedTasks: request.price ? 0 : 1,
    inputTokens,
    outputTokens,
    nanoCost: request.price ? nanoCostOf(request.price, inputTokens, outputTokens, current.status === 'completed') : 0,
  };
}

/** What an entry adds. It is stored with the entry, so a task's changes add up to its counts however often it is retried. */
export function usageChange(before: TaskState | undefined, after: TaskState): UsageChange | undefined {
  if (before?.usage === after.usage && before.current === after.current) return undefined;
  const [earlier, counts] = [before ? countsOf(before) : noUsage(), countsOf(after)];
  for (const name of usageCounters) counts[name] -= earlier[name];
  if (usageCounters.every((name) => counts[name] === 0)) return undefined;
  return { ...counts, at: Date.now(), agent: after.request.agentId, caller: after.request.caller };
}
