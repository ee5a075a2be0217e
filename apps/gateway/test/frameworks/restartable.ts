import { runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { expect } from 'vitest';
import { connect } from '../support/a2a-client.ts';
import { addAgent } from '../support/helpers.ts';

/** A gateway on PostgreSQL with one agent, `subject`, and a client of it. */
export async function startRestartable(metadata: object) {
  const postgres = await startPostgres();
  const env = { DATABASE_URL: await postgres.createDatabase(), A2A_LEASE_DURATION: '3' };
  const gateway = await startGatewayProcess({ env });
  await addAgent(gateway, 'subject', metadata);
  const app = {
    gateway,
    client: await connect(gateway, 'subject'),
    /** Kills the gateway once this task's start is in the database, and starts another. */
    async crashAfterStoring(taskId: string) {
      const status = () => runSql(env.DATABASE_URL, `select status from a2a_tasks where task_id = '${taskId}'`);
      await expect.poll(status).toEqual([{ status: 'IN_PROGRESS' }]);
      await app.gateway.kill();
      app.gateway = await startGatewayProcess({ env });
      app.client = await connect(app.gateway, 'subject');
    },
    close: () => app.gateway.kill().then(postgres.close),
  };
  return app;
}
