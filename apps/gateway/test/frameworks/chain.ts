import { startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { onTestFinished } from 'vitest';
import { connect } from '../support/a2a-client.ts';
import { addAgent, hermesEnv, startForTest } from '../support/helpers.ts';

/** client → outer gateway → handler-a2a → inner gateway → Hermes. Each gateway has its own database. */
export async function startChain(hermes: { url: string; apiKey: string }, settings = {}) {
  const postgres = await startPostgres();
  onTestFinished(postgres.close);
  const outerEnv = { DATABASE_URL: await postgres.createDatabase(), A2A_LEASE_DURATION: '2' };
  const [inner, outer] = await Promise.all([
    startForTest({ env: { ...hermesEnv(hermes), DATABASE_URL: await postgres.createDatabase() } }),
    startForTest({ env: outerEnv }),
  ]);
  const remote = { a2a_remote_url: inner.agentUrl(), a2a_remote_token: inner.token({ subject: 'outer' }) };
  await addAgent(outer, 'front', { agent_type: 'a2a', ...remote, ...settings });
  return {
    client: await connect(outer, 'front'),
    approver: await connect(outer, 'front', { subject: 'sam', role: 'approver' }),
    async crashOuter() {
      await outer.kill();
      return connect(await startForTest({ env: outerEnv }), 'front');
    },
  };
}
