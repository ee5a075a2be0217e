/** What a run checks. */
export const promises = {
  final: 'every acknowledged task has exactly one final state',
  once: 'no backend run started twice',
  exact: 'every completed answer is exact, stored and streamed',
  approved: 'no command ran without an approval of it',
  stopped: "every canceled run's own backend was told to stop, or its task says that it was not",
  webhook: "every webhook's final state arrived",
  tenants: 'nothing crossed tenants',
  ledger: "the ledger counts each task once, and the backend's own tokens for those that reported",
  trail: 'every decision and cancel has exactly one audit record',
  completed: 'at least 95% of the tasks that could complete did',
  recovery: 'a run was finished elsewhere within 15 s of kill -9',
  alive: 'no task was taken from a replica whose connections were only dropped',
  upgrade: 'every approval that was opened on the earlier release completed on this one',
  faultless: 'no replica crashed or answered with an internal error',
};

export type PromiseName = keyof typeof promises;

/** The ways in which each promise was broken. */
export class Findings {
  readonly broken = new Map<PromiseName, string[]>();

  require(holds: boolean, promise: PromiseName, detail: string): void {
    if (holds) return;
    const details = this.broken.get(promise) ?? [];
    details.push(detail);
    this.broken.set(promise, details);
  }
}
