import type { AgentEvent } from '@a2a-gateway/handler';

/** Why a command was denied although nobody chose that. */
export const denials = {
  ambiguous:
    'Denied a command: Hermes asked for approval while an earlier request was unanswered, ' +
    'so an approval could have reached the wrong one.',
  unconfirmed: 'Denied a command: Hermes did not say what it was, or no longer waited for it.',
  unseen:
    'Denied a command: Hermes asked for approval after the connection to its events was lost, ' +
    'so the command could not be shown.',
  expired: 'Denied a command: Hermes stopped waiting for approval before the command could be shown.',
  missed:
    'The approval was not passed on, because Hermes no longer waited for that command; any other was denied. ' +
    "Check that hermes_approval_timeout matches Hermes' approvals.timeout.",
  late:
    'The approval was not passed on, because Hermes no longer waited for that command. ' +
    "Check that hermes_approval_timeout matches Hermes' approvals.timeout.",
};

export interface Denial {
  reason: keyof typeof denials;
  /** Names the request, so that two replicas that report it make one artifact. */
  id: string;
  command?: string;
}

export function note(detail: string): AgentEvent {
  return { type: 'progress', progress: { kind: 'note', detail } };
}

/**
 * A finished task shows no progress, so a denial is an artifact too. Its data part also keeps a client that takes the
 * first text artifact for the answer from taking this one.
 */
export function denialArtifact({ reason, id, command }: Denial): AgentEvent {
  const parts = [
    { type: 'text', text: denials[reason] + (command ? `\nThe command: ${command}` : '') } as const,
    { type: 'data', data: { denied: { reason, command: command || null } } } as const,
  ];
  return { type: 'artifact', artifact: { id: `denied-${id}`, name: 'Denied command', parts } };
}

export function reportDenial(denial: Denial): AgentEvent[] {
  return [denialArtifact(denial), note(denials[denial.reason])];
}
