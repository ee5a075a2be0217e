export { type CheckOptions, checkHandler, type Scenario } from './check-handler.ts';
export { ContractError } from './contract-error.ts';
export { runTurn } from './run-turn.ts';
export type { HandlerSource, RunOptions, RunResult, ScriptedReply, Trigger } from './run-types.ts';
