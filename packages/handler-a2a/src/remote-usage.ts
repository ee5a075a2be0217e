import type { Usage } from '@a2a-gateway/handler';
import { z } from 'zod';

const tokens = z.int().min(0);
const metadataSchema = z.object({ usage: z.object({ inputTokens: tokens, outputTokens: tokens }) });

/** A gateway gives a task's tokens so far in its metadata. This gives what that adds to `counted`, if anything. */
export function usageBeyond(counted: Usage, metadata: unknown): Usage | undefined {
  const total = metadataSchema.safeParse(metadata).data?.usage ?? counted;
  const inputTokens = Math.max(0, total.inputTokens - counted.inputTokens);
  const outputTokens = Math.max(0, total.outputTokens - counted.outputTokens);
  return inputTokens + outputTokens > 0 ? { inputTokens, outputTokens } : undefined;
}
