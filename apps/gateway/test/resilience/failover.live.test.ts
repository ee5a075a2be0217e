import { startPostgresPair } from '@a2a-gateway/testbed/database/postgres-pair';
import { runSql } from '@a2a-gateway/testbed/database/postgres-server';
import { startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { expect, onTestFinished, test } from 'vitest';
import { hermesEnv, startForTest } from '../support/helpers.ts';
import { heldRun, message, newPart, readiness, running, screenOf, script, tenant, whole } from './rig.ts';

test('after a failover to a standby that lagged, every task that it has ends, and no run starts twice', async () => {
  const [pair, hermes] = await Promise.all([startPostgresPair(), startFakeHermes()]);
  onTestFinished(async () => void (await Promise.all([pair.close(), hermes.close()])));
  const url = await pair.createDatabase('owner');
  const start = () => startForTest({ env: { ...hermesEnv(hermes), DATABASE_URL: url, A2A_LEASE_DURATION: '3' } });
  const [a, b] = await Promise.all([start(), start()]);
  const part = newPart();
  const [onA, onB] = [tenant(a, part), tenant(b, part)];
  const admin = tenant(a, part, { role: 'admin' });
  await admin.api('PUT', 'agents/gated', { metadata: { require_approval: true } });
  const gated = tenant(a, part, { agentId: 'gated' });
  const feed = await onB.feed();

  const [lagging, failedOver] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const speaks = () => script(hermes, { wait: lagging.promise }, 'before ', { wait: failedOver.promise }, 'after');
  const [neverEnds, approvedLate, sentLate] = [heldRun(hermes), heldRun(hermes), heldRun(hermes)];
  const endsLate = script(hermes, 'before ', { wait: lagging.promise }, 'after');
  const ids = {
    losesText: await onA.start(speaks()),
    losesItsEnd: await onA.start(endsLate),
    canceled: await onA.start(script(hermes, { wait: lagging.promise }, 'before ', { wait: 600_000 })),
    losesItsCancel: await onA.start(neverEnds.prompt),
    losesItsIntent: await gated.start(approvedLate.prompt),
  };
  for (const id of [ids.losesText, ids.losesItsEnd, ids.canceled, ids.losesItsCancel])
    await onB.until(id, { state: 'working' });
  const subscribers = [await onA.subscribe(ids.losesText), await onB.subscribe(ids.losesText)];
  await onB.subscribe(ids.canceled);

  await pair.lag();
  lagging.resolve();
  const approver = tenant(a, part, { agentId: 'gated', role: 'operator', subject: 'olga' });
  await approver.send(message('approve', { taskId: ids.losesItsIntent }));
  await onA.rpc('CancelTask', { id: ids.losesItsCancel });
  const lost = await onA.start(sentLate.prompt);
  const lostSubscribers = [await onA.subscribe(lost), await onB.subscribe(lost)];
  for (const id of [ids.losesText, ids.canceled, lost]) await onB.until(id, running);
  await tenant(b, part, { agentId: 'gated' }).until(ids.losesItsIntent, running);
  await onB.until(ids.losesItsEnd, whole);
  const onStandby = new URL(url);
  Object.assign(onStandby, { port: String(pair.standby.port), username: 'postgres' });
  expect(await runSql(onStandby.href, 'select 1 from a2a_tasks where completed_at is null')).toHaveLength(5);

  await pair.failOver();
  await expect.poll(() => Promise.all([readiness(a), readiness(b)])).toEqual([200, 200]);
  await expect.poll(() => onB.rpc('CancelTask', { id: ids.canceled })).toMatchObject({ status: 200, result: {} });
  failedOver.resolve();
  approvedLate.release();

  for (const { events } of subscribers) await expect.poll(() => screenOf(events)).toEqual(whole);
  for (const id of [ids.losesText, ids.losesItsEnd]) await onB.until(id, whole);
  await gated.until(ids.losesItsIntent, whole);
  for (const id of [ids.canceled, ids.losesItsCancel]) await onA.until(id, { state: 'canceled' });
  for (const { events } of lostSubscribers) await expect.poll(() => screenOf(events).state).toBe('failed');
  expect(await onB.rpc('GetTask', { id: lost })).toMatchObject({ error: { code: -32001 } });
  await expect
    .poll(() => hermes.runs.map(({ status }) => status).sort())
    .toEqual([...Array(3).fill('cancelled'), ...Array(3).fill('completed')]);
  const lastInFeed = () => JSON.stringify(feed.events.findLast((event) => Object(event).task_id === ids.losesText));
  await expect.poll(lastInFeed).toMatch(/completed/i);
});
