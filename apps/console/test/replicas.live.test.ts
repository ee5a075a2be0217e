import { hasPostgres, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { startRealHermes } from '@a2a-gateway/testbed/hermes/real-hermes';
import { expect, test } from 'vitest';
import { buildConsole, launchChromium } from './support/browser.ts';
import { button, link, say, see, tabsOf } from './support/steps.ts';
import { tenantOf } from './support/tenant.ts';

test.runIf(hasPostgres)(
  'on PostgreSQL, two replicas and the real Hermes: approve, cancel, and restart with the pages open',
  { timeout: 900_000 },
  async ({ onTestFinished }) => {
    buildConsole();
    const postgres = await startPostgres();
    onTestFinished(postgres.close);
    const env = { DATABASE_URL: await postgres.createDatabase('owner') };
    async function startReplica(port = 0) {
      const replica = await startGatewayProcess({ env: { ...env, GATEWAY_PORT: String(port) } });
      onTestFinished(replica.kill);
      return replica;
    }
    const [browser, hermes, one, two] = await Promise.all([
      launchChromium(),
      startRealHermes({ approvalTimeout: 300 }),
      startReplica(),
      startReplica(),
    ]);
    onTestFinished(async () => void (await Promise.all([browser.close(), hermes.close()])));
    const tenant = tenantOf(two);
    const backend = { hermes_api_url: hermes.url, hermes_api_key: hermes.apiKey, hermes_approval_timeout: 300 };
    await tenant.api('PUT', 'agents/helper', { metadata: { agent_type: 'hermes', ...backend } });

    const open = tabsOf(browser);
    const chat = await open(
      tenant.link('playground', { agent: 'helper', token: tenant.token('alice') }, one.url),
      /net::ERR_|503/,
    );
    const inbox = await open(tenant.link('approvals', { token: tenant.token('olga', 'operator') }, two.url));
    for (const page of [chat, inbox]) page.setDefaultTimeout(90_000);

    const guarded = hermes.scenarios.guarded({ answer: 'The mode is changed.' });
    await say(chat, guarded.prompt);
    await see(inbox, guarded.commands[0]!.command);
    expect(guarded.commands[0]!.ran()).toBe(false);
    await button(inbox, 'Approve').click();
    await see(chat, 'The mode is changed.');
    await see(chat, 'Completed');
    expect(guarded.commands[0]!.ran()).toBe(true);

    const endless = hermes.scenarios.held(['Still thinking.']);
    await say(chat, endless.prompt);
    await see(chat, 'Still thinking.');
    await link(inbox, 'Tasks').click();
    await link(inbox, endless.prompt).click();
    await button(inbox, 'Cancel task').click();
    await button(inbox.getByRole('dialog'), 'Cancel task').click();
    await see(chat, 'Canceled');
    await expect.poll(() => endless.requests()[0]?.abandoned).toBe(true);

    // The replica that serves the chat, and holds its run, dies while an approval waits.
    const interrupted = hermes.scenarios.guarded({ answer: 'Done after the restart.' });
    await say(chat, interrupted.prompt);
    await chat.getByLabel('Reason').fill('Typed before the restart');
    await one.kill();
    await see(chat, 'Reconnecting');
    await startReplica(one.port);
    await see(chat, 'Live');
    await button(chat, 'Approve').click();
    await see(chat, 'Done after the restart.');
    await see(chat, 'Approved by alice Typed before the restart');
    expect(interrupted.commands[0]!.ran()).toBe(true);
    expect(interrupted.requests().filter(({ toolResults }) => toolResults.length === 0)).toHaveLength(1);
    await expect.poll(() => chat.getByRole('alert').count()).toBe(0);
  },
);
