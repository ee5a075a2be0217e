import { HandlerError } from '@a2a-gateway/handler';
import type { Logger } from '../logger.ts';
import type { Agent } from './agent.ts';

export interface Health {
  status: 'ok' | 'unreachable' | 'unauthorized' | 'misconfigured' | 'failed' | 'unchecked';
  detail: string | null;
}

/** A pool is as healthy as the worst of its members that take work. */
export async function checkHealth(agent: Agent, seconds: number, logger: Logger): Promise<Health> {
  const { backend, backends } = agent;
  if (backend.problem !== undefined || backend.member === undefined) return checkBackend(agent, seconds, logger);
  const working = backends.filter(({ draining }) => !draining);
  const checks = await Promise.all(
    working.map((member) => checkBackend({ ...agent, backend: member }, seconds, logger)),
  );
  const failures = checks.flatMap(({ status, detail }, index) =>
    status === 'ok' || status === 'unchecked'
      ? []
      : [{ status, detail: `Pool member ${working[index]?.member}: ${detail}` }],
  );
  if (failures[0]) return { status: failures[0].status, detail: failures.map(({ detail }) => detail).join(' ') };
  return checks[0] ?? { status: 'unreachable', detail: 'Every member of the pool is draining.' };
}

export async function checkBackend({ id, handler, backend }: Agent, seconds: number, logger: Logger): Promise<Health> {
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
