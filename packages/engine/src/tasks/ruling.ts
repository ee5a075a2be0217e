import { DaemonError } from '../daemon-error.ts';
import { auditedAction } from '../log/task-audit.ts';
import type { Ruling } from '../log/task-event.ts';
import { deniedByRule } from '../rules/judge.ts';
import type { Verdict } from '../rules/rule.ts';
import { describeRequest } from './describe-request.ts';

/** What the audit trail keeps of a verdict that allowed or denied a request. */
export function rulingOn(request: Parameters<typeof describeRequest>[0], sender: string, verdict: Verdict): Ruling {
  const { outcome, rule = 0 } = verdict;
  return { allowed: outcome === 'allow', rule, ...auditedAction(describeRequest(request)), sender, at: Date.now() };
}

/** A rule's refusal of a later message. Whoever passes it on to the sender records it. */
export class RuleDenial extends DaemonError {
  readonly ruling: Ruling;

  constructor(verdict: Verdict, ruling: Ruling) {
    super('forbidden', deniedByRule(verdict));
    this.ruling = ruling;
  }
}
