import { HandlerError } from '@a2a-gateway/handler';
import type { Logger } from '../logger.ts';
import type { Agent } from './agent.ts';

export interface Health {
  status: 'ok' | 'unreachable' | 'unauthorized' | 'misconfigured' | 'failed' | 'unchecked';
  detail: string | null;
  /** Of a pool. */
  members?: (Omit<Health, 'members'> & { id: string; draining: boolean })[];
}

/** A pool is as healthy as the worst of its members that take work. */
export async function checkHealth(agent: Agent, seconds: number, logger: Logger): Promise<Health> {
  const { backend, backends } = agent;
  if (backend.member === undefined) return checkBackend(agent, seconds, logger);
  const members = await Promise.all(
    backends.map(async (member) => ({
      id: String(member.member),
      draining: member.draining === true,
      ...(await checkBackend({ ...agent, backend: member }, seconds, logger)),
    })),
  );
  if (backend.problem !== undefined) return { status: 'misconfigured', detail: backend.problem, members };
  const working = members.filter(({ draining }) => !draining);
  const failures = working.filter(({ status }) => status !== 'ok' && status !== 'unchecked');
  const detail = failures.map(({ id, detail }) => `Pool member ${id}: ${detail}`).join(' ');
  if (failures[0]) return { status: failures[0].status, detail, members };
  if (working[0]) return { status: working[0].status, detail: working[0].detail, members };
  return { status: 'unreachable', detail: 'Every member of the pool is draining.', members };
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
