import type { Approval } from '@a2a-gateway/handler';
import { z } from 'zod';

const text = z.string().nullish();

export const execApprovalSchema = z.object({
  id: z.string(),
  expiresAtMs: z.number(),
  request: z.object({
    command: z.string(),
    cwd: text,
    host: text,
    nodeId: text,
    envKeys: z.array(z.string()).nullish(),
    warningText: text,
    runId: text,
    sessionKey: text,
  }),
});

/** OpenClaw's request to run a shell command. */
export type ExecApproval = z.output<typeof execApprovalSchema>;

/** The description holds whatever else decides what the command does: where it runs, and with which variables. */
export function pauseOf({ id, expiresAtMs, request }: ExecApproval): Approval {
  const { command, cwd, host, nodeId, envKeys, warningText } = request;
  const facts = [
    'OpenClaw asks to run a shell command.',
    host && `Host: ${nodeId ? `${host} ${nodeId}` : host}`,
    cwd && `Directory: ${cwd}`,
    envKeys?.length && `Sets variables: ${envKeys.join(', ')}`,
    warningText,
  ];
  return {
    kind: 'approval',
    id,
    description: facts.filter(Boolean).join('\n'),
    action: command,
    expiresAt: expiresAtMs,
  };
}
