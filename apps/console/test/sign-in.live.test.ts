import { startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import type { Page } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { audience, startIssuer } from './support/issuer.ts';
import { button, field, goTo, link, say, see, signIn, startConsole } from './support/steps.ts';

const { open, tenantWith } = await startConsole();
const stay = (page: Page) => page.getByLabel('Stay signed in');
const stored = (page: Page) => page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));

async function anotherTab(page: Page, url = page.url()): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.goto(url);
  return tab;
}

test('signing out in one tab signs out the others, and leaves no partition or draft behind', async () => {
  const tenant = await tenantWith({ require_approval: true });
  await tenant.send('buyer', 'ten chairs');
  const token = tenant.token('root', 'admin');
  const first = await open(tenant.link('approvals'));
  await stay(first).check();
  await signIn(first, token);
  await see(first, 'ten chairs');
  const second = await anotherTab(first);
  await field(second, 'Reason').fill('a private note');

  await button(first, 'Sign out').click();
  await button(second, 'Sign in').waitFor();
  for (const tab of [first, second]) {
    for (const trace of [token, tenant.partition.slice(4), 'a private note'])
      expect(tab.url() + (await stored(tab))).not.toContain(trace);
  }
  await signIn(second, token);
  await see(second, 'Choose a partition');
});

test('a new key carries on with what was typed, and stays signed in as the old one did', async () => {
  const tenant = await tenantWith();
  const [old, fresh] = [
    await tenant.api('POST', 'keys', { name: 'a' }),
    await tenant.api('POST', 'keys', { name: 'b' }),
  ];
  const page = await open(tenant.link('playground', { agent: 'buyer' }), /401/);
  await signIn(page, 'not.a.token');
  await see(page.getByRole('alert'), 'does not accept that token');
  await stay(page).check();
  await signIn(page, old.key);
  await field(page, 'Message').fill('half a thought');
  await tenant.api('DELETE', `keys/${old.id}`);
  await see(page, 'Your session has ended');
  expect(await stay(page).isChecked()).toBe(true);
  await signIn(page, fresh.key);
  await see(page, fresh.subject);
  expect(await field(page, 'Message').inputValue()).toBe('half a thought');
  await see(await anotherTab(page), fresh.subject);
});

describe('by redirect', () => {
  const groups = '{"platform": {"role": "operator", "partitions": ["a2a#acme"]}}';
  const providers = {
    'OIDC, as a public client': {
      issuer: { claims: { groups: ['platform'] } },
      env: (origin: string) => ({
        GATEWAY_AUTH_PROVIDER: 'oidc',
        OIDC_ISSUER: origin,
        OIDC_AUDIENCE: audience,
        OIDC_CLIENT_ID: 'console',
      }),
    },
    "Cognito's variables and claims, with a client secret": {
      issuer: {
        path: '/local_pool',
        clientSecret: 'a-client-secret',
        claims: { token_use: 'access', 'cognito:groups': ['platform'] },
      },
      env: (origin: string) => ({
        GATEWAY_AUTH_PROVIDER: 'cognito',
        COGNITO_ENDPOINT: origin,
        COGNITO_USER_POOL_ID: 'local_pool',
        COGNITO_APP_CLIENT_ID: 'console',
        COGNITO_APP_SECRET: 'a-client-secret',
        COGNITO_REDIRECT_SIGN_IN: 'true',
      }),
    },
  };

  test.for(Object.entries(providers))('%s: two tabs outlast their tokens, until sign-out', async ([, provider]) => {
    const issuer = await startIssuer(provider.issuer);
    onTestFinished(issuer.close);
    const gateway = await startGatewayProcess({ env: { ...provider.env(issuer.origin), GATEWAY_AUTH_GROUPS: groups } });
    onTestFinished(async () => void (await gateway.stop()));
    issuer.serve(`${gateway.url}/console/`);
    const post = (step: string, body: object) =>
      fetch(`${gateway.url}/console/sign-in/${step}`, { method: 'POST', body: JSON.stringify(body) });

    const page = await open(`${gateway.url}/console/#/playground?agent=demo`, new RegExp(`40[01]|${issuer.origin}`));
    await button(page, 'Sign in').click();
    await button(page, 'Refuse').click();
    await see(page, 'The identity provider refused: The person said no');
    await stay(page).check();
    await button(page, 'Sign in').click();
    await field(page, 'Login').fill('olga');
    await button(page, 'Continue').click();
    await see(page, 'Say something to');
    expect(page.url()).toMatch(/\/console\/#\/playground\?partition=a2a%23acme&agent=demo$/);

    const inbox = await anotherTab(page);
    await goTo(inbox, 'Approvals');
    await expect.poll(() => issuer.seen.refreshes, { timeout: 60_000 }).toBeGreaterThanOrEqual(2);
    await say(page, 'ask for approval');
    await button(inbox, 'Approve').click();
    await see(inbox, 'by olga');
    await link(inbox, 'View task').click();
    await see(inbox, 'A real agent would now act.');
    expect(issuer.seen.refusals).toBe(0);

    const { refreshToken } = await page.evaluate(() => JSON.parse(localStorage['a2a-gateway.credentials']));
    expect((await post('refresh', { refreshToken: refreshToken.slice(64) })).status).toBe(400);
    expect((await post('start', { address: `${gateway.url}/elsewhere` })).status).toBe(400);
    await button(page, 'Sign out').click();
    await button(inbox, 'Sign in').waitFor();
    await expect.poll(() => issuer.seen.revoked).toBeGreaterThan(0);
    expect((await post('refresh', { refreshToken })).status).toBe(400);
    expect(gateway.stdout()).not.toContain(refreshToken.slice(64));

    await page.goto(`${gateway.url}/console/?code=unasked&state=unasked`);
    await see(page, 'not started in this tab');
  });
});
