import { HandlerError } from '@a2a-gateway/handler';
import type { Logger } from '../logger.ts';
import type { Agent } from './agent.ts';

export interface Health {
  status: 'ok' | 'unreachable' | 'unauthorized' | 'misconfigured' | 'failed' | 'unchecked';
  detail: string | null;
}

export async function checkHealth({ id, handler, backend }: Agent, seconds: number, logger: Logger): Promise<Health> {
  if (backend.problem !== undefined) return { status: 'misconfigured', detail: backend.problem };
  if (!handler.health) return { status: 'unchecked', detail: `The ${handler.name} handler has no health check.` };
  const late = Promise.withResolvers<never>();
  const silence = new HandlerError(`The backend did not answer within ${seconds} s.`, { code: 'unreachable' });
  const timer = setTimeout(() => late.reject(silence), seconds * 1000);
  try {
    await Promise.race([handler.health(backend.config), late.promise]);
    return { status: 'ok', detail: null };
  } catch (error) {
    if (HandlerError.is(error)) {
      const { code, message } = error;
      return { status: code === 'unreachable' || code === 'unauthorized' ? code : 'failed', detail: message };
    }
    logger.error({ agentId: id, err: error }, 'A health check failed unexpectedly');
    return { status: 'failed', detail: "The health check failed. The gateway's log has the cause." };
  } finally {
    clearTimeout(timer);
  }
}
