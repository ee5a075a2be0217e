import { signTestToken, startGatewayProcess, testSecret } from '@a2a-gateway/testbed/gateway/gateway-process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startPrefixProxy } from './support/proxy.ts';
import { button, field, link, say, see, signIn, startConsole } from './support/steps.ts';
import { tenantOf } from './support/tenant.ts';

const password = 'a password for tests';
const { open, hermes, gateway, onHermes, tenantWith } = await startConsole({ ADMIN_PASSWORD: password });
const gatedTenant = (metadata: object = {}) => tenantWith({ require_approval: true, ...metadata });

test('an admin signs in, adds an agent, chats, approves from the inbox and cancels', async () => {
  const page = await open(`${gateway.url}/console`, undefined, { permissions: ['clipboard-read', 'clipboard-write'] });
  await button(page, 'Password').click();
  await field(page, 'Username').fill('admin');
  await field(page, 'Password').fill(password);
  await button(page, 'Sign in').click();
  await field(page, 'Partition').fill('a2a#journey');
  await button(page, 'Open').click();
  await see(page, 'Nothing is waiting');

  await link(page, 'Agents').click();
  await link(page, 'Add agent').click();
  await field(page, 'ID').fill('helper');
  await field(page, 'Name').fill('Helper');
  await field(page, 'Type').selectOption('hermes');
  await field(page, 'API URL').fill(hermes.url);
  await field(page, 'API key').fill('not-the-key');
  await button(page, 'Test connection').click();
  await see(page, 'Key refused');
  await field(page, 'API key').fill(hermes.apiKey);
  await button(page, 'Test connection').click();
  await see(page, /^Healthy$/);
  await button(page, 'Save agent').click();
  const card = page.getByRole('article', { name: 'Helper' });
  await see(card, 'Healthy');
  await button(card, 'Copy card URL').click();
  await see(card, 'Copied');
  const cardUrl = await page.evaluate(() => navigator.clipboard.readText());
  expect(await (await fetch(cardUrl)).json()).toMatchObject({ name: 'Helper' });

  const markup = '<img src=x onerror="alert(1)"><script>alert(2)</script>';
  const held = Promise.withResolvers<void>();
  hermes.on('show markup', ['First words. ', { wait: held.promise }, markup]);
  await link(card, 'Chat').click();
  await say(page, 'show markup');
  await see(page, 'First words.');
  held.resolve();
  await see(page, 'Completed');
  expect(await page.locator('.answer').textContent()).toBe(`First words. ${markup}`);
  expect(await page.locator('main img, main script').count()).toBe(0);

  hermes.on('tidy up', [{ tool: 'terminal' }, { approval: 'rm -rf ./build' }, 'All tidy.']);
  await say(page, 'tidy up');
  await see(page, 'Needs approval');
  await expect.poll(() => page.title()).toBe('(1) Playground · a2a#journey');
  await link(page, 'Approvals').click();
  await see(page, 'Actions that wait');
  await see(page, /\d+ s left/);
  await see(page, 'Asked by admin');
  expect(await page.locator('.action').textContent()).toBe('rm -rf ./build');
  await field(page, 'Reason').fill('Only build output');
  await button(page, 'Approve').click();
  await see(page, 'Approved');
  await link(page, 'View task').click();
  for (const text of ['All tidy.', 'Only build output', 'terminal', 'Completed']) await see(page, text);
  expect(hermes.runsOf('tidy up')[0]!.approvals).toMatchObject([{ command: 'rm -rf ./build', outcome: 'once' }]);

  hermes.on('go on for ever', ['Starting.', { wait: new Promise(() => {}) }]);
  await link(page, 'Playground').click();
  await see(page, 'First words.');
  await see(page, 'All tidy.');
  await say(page, 'go on for ever');
  await see(page, 'Starting.');
  await link(page, 'Tasks').click();
  await link(page, 'go on for ever').click();
  await button(page, 'Cancel task').click();
  await button(page.getByRole('dialog'), 'Cancel task').click();
  await see(page, 'Canceled');
  await expect.poll(() => hermes.runsOf('go on for ever')[0]!.stops).toBe(1);
  const { tasks } = await tenantOf(gateway, 'journey').api('GET', 'tasks');
  expect(new Set(tasks.map(({ contextId }) => contextId)).size).toBe(1);
});

describe('the inbox', () => {
  test("opens a webhook's link after sign-in, on a phone, and shows the action exactly", async () => {
    const tenant = await gatedTenant();
    const task = await tenant.send('buyer', `pay  \u202Efdp.exe\n\t<b>now</b>\u200B ${'x'.repeat(300)}`);
    await tenant.send('buyer', 'another request');
    const page = await open(tenant.link('approvals', { task }), undefined, { viewport: { width: 360, height: 700 } });
    await signIn(page, ` TOKEN=${tenant.token('ann', 'approver')} `);
    await see(page, 'invisible or direction-changing');
    expect(await page.locator('.action').allInnerTexts()).toEqual([
      `pay  U+202Efdp.exe\n\t<b>now</b>U+200B ${'x'.repeat(300)}`,
    ]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(await page.getByRole('navigation').getByRole('link').count()).toBe(1);

    await field(page, 'Reason').fill('Odd characters');
    await button(page, 'Deny').and(page.locator('[aria-disabled=false]')).waitFor();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await see(page, 'Denied');
    const decisions = [{ outcome: 'denied', by: 'ann', reason: 'Odd characters' }];
    expect(await tenant.api('GET', `tasks/${task}`)).toMatchObject({ status: 'rejected', decisions });
    await page.reload();
    await see(page, 'no longer waits');
  });

  test('moves nothing as approvals come and go, and ignores a click on one that has just moved', async () => {
    const tenant = await gatedTenant();
    const first = await tenant.send('buyer', 'first');
    const second = await tenant.send('buyer', 'second');
    const page = await open(tenant.link('approvals', { token: tenant.token('olga', 'operator') }));
    const approve = button(page.getByRole('article').filter({ hasText: 'second' }), 'Approve');
    await approve.hover();
    const place = await approve.boundingBox();

    const { approval } = await tenant.api('GET', `tasks/${first}`);
    await tenant.api('POST', `tasks/${first}/deny`, { approvalId: approval.id, reason: 'No. '.repeat(200) });
    await tenant.api('PUT', 'agents/urgent', {
      metadata: { ...onHermes, require_approval: true, approval_timeout: 90 },
    });
    await tenant.send('urgent', 'third');
    await see(page, 'by root');
    await see(page, 'third');
    expect(await page.locator('.action').allTextContents()).toEqual(['first', 'second', 'third']);
    expect(await approve.boundingBox()).toEqual(place);

    await approve.and(page.locator('[aria-disabled=false]')).waitFor();
    // The click is made in the page, so that a slow test runner cannot be late for it.
    await approve.evaluate(async (element: HTMLElement) => {
      const list = element.closest('.page')!;
      const clear = [...list.querySelectorAll('button')].find(({ textContent }) => textContent === 'Clear settled')!;
      clear.click();
      while (list.querySelector('.settled')) await new Promise(requestAnimationFrame);
      element.click();
    });
    await approve.and(page.locator('[aria-disabled=false]')).waitFor();
    expect(await tenant.api('GET', `tasks/${second}`)).toMatchObject({ decisions: [] });
  });

  test("shows a tool call's arguments, and who withdrew the approval", async () => {
    const tenant = tenantOf(gateway);
    await tenant.api('PUT', 'agents/refunds', { metadata: { agent_type: 'refunder' } });
    const task = await tenant.send('refunds', 'Refund');
    const page = await open(tenant.link('approvals', { token: tenant.token('ann', 'approver') }));
    await see(page, 'Tool: refund');
    expect(await page.locator('.action').last().innerText()).toBe('{\n  "order": "U+202E21",\n  "cents": 500\n}');
    await see(page, 'invisible or direction-changing');
    await tenant.api('POST', `tasks/${task}/cancel`);
    await see(page, /Withdrawn by root/);
  });

  test('works under a path prefix, and catches up after the connection breaks', async () => {
    const tenant = await gatedTenant();
    const proxy = await startPrefixProxy(gateway.url);
    onTestFinished(proxy.close);
    const page = await open(`${proxy.url}/console`, /502|net::ERR_|403/);
    await signIn(page, tenant.token('olga', 'operator'));
    await see(page, 'Live');
    proxy.setDown(true);
    await see(page, 'Reconnecting');
    await link(page, 'Tasks').click();
    await button(page, 'Try again').waitFor();
    await tenant.send('buyer', 'sent while away');
    proxy.setDown(false);
    await see(page, 'sent while away');
    await link(page, 'Approvals').click();
    await button(page, 'Approve').click();
    await see(page, 'Approved');
    await page.goto(tenant.link('playground', { agent: 'buyer' }, proxy.url));
    await say(page, 'mine');
    await see(page, 'other than the one who sent the task');
  });
});

test("the playground answers an agent's question, and the form follows a third party's schema", async () => {
  const tenant = tenantOf(gateway);
  const page = await open(tenant.link('agents', { add: '1', token: tenant.token('root', 'admin') }));
  await field(page, 'ID').fill('painter');
  await field(page, 'Type').selectOption('painter');
  await field(page, 'Coats').fill('2');
  await button(page, 'Save agent').click();
  await link(page.getByRole('article', { name: 'painter' }), 'Chat').click();
  await say(page, 'Paint the shed');
  await see(page, 'Which colour?');
  await say(page, 'blue');
  await see(page, '2 coats of blue');
  await see(page, '"litres": 4');
  expect(await tenant.api('GET', 'tasks')).toMatchObject({ total: 1 });
});

test('tasks are filtered and paged', async () => {
  const tenant = await gatedTenant();
  for (let number = 1; number <= 26; number += 1) await tenant.send('buyer', `order ${number}.`);
  await tenant.api('POST', `tasks/${await tenant.send('buyer', 'dropped')}/cancel`);
  const page = await open(tenant.link('tasks', { token: tenant.token('alice') }));
  await see(page, '1–25 of 27');
  expect(await page.getByRole('navigation').locator('a > span:first-of-type').allTextContents()).toEqual([
    'Approvals',
    'Tasks',
    'Agents',
    'Playground',
  ]);
  await button(page, 'Older').click();
  await see(page, '26–27 of 27');
  expect(await page.locator('tbody a').allTextContents()).toEqual(['order 2.', 'order 1.']);
  await field(page, 'Status').selectOption('Canceled');
  await expect.poll(() => page.locator('tbody a').allTextContents()).toEqual(['dropped']);
  await field(page, 'Status').selectOption('Failed');
  await see(page, 'No task matches');
});

test("an operator's edit keeps the address, the secret and unknown settings", async () => {
  const tenant = await gatedTenant({ team: { name: 'finance' } });
  const page = await open(tenant.link('agents', { edit: 'buyer', token: tenant.token('olga', 'operator') }), /400/);
  expect(await field(page, 'API URL').isDisabled()).toBe(true);
  expect(await field(page, 'API key').inputValue()).toBe('');
  await field(page, 'Timeout').fill('soon');
  await button(page, 'Save agent').click();
  await see(page.getByRole('alert'), 'hermes_timeout');
  await field(page, 'Timeout').fill('45');
  await field(page, 'Require approval').selectOption('No');
  await button(page, 'Save agent').click();
  await see(page.getByRole('article', { name: 'buyer' }), 'Healthy');
  expect((await tenant.api('GET', 'agents/buyer')).metadata).toEqual({
    ...onHermes,
    hermes_api_key: '********',
    hermes_timeout: 45,
    require_approval: false,
    team: { name: 'finance' },
  });

  await link(page, 'Add agent').click();
  await field(page, 'ID').fill('buyer');
  await button(page, 'Save agent').click();
  await see(page, 'already an agent');

  await link(page.getByRole('navigation'), 'Defaults').click();
  await field(page, 'Instructions').fill('Be brief.');
  await button(page, 'Save defaults').click();
  await see(page, /^Saved$/);
  expect((await tenant.api('GET', 'defaults')).settings).toEqual({ instructions: 'Be brief.' });
});

test("a save or a deletion after someone else's is refused, and loses neither's changes", async () => {
  const tenant = tenantOf(gateway);
  const [id, token] = ['a2a-hermes-agent', tenant.token('root', 'admin')];
  const saveElsewhere = (change: object) => tenant.api('PUT', `agents/${id}`, change);
  await saveElsewhere({ metadata: onHermes });
  const page = await open(tenant.link('agents', { edit: id, token }), /412/);
  await field(page, 'Description').fill('Buys chairs');
  await field(page, 'Name').fill('Buyer');
  await saveElsewhere({ status: 'inactive', metadata: { ...onHermes, require_approval: true } });
  await button(page, 'Save agent').click();
  await see(page.getByRole('alert'), /Someone else changed.*status.*require_approval/);
  expect(await field(page, 'Require approval').inputValue()).toBe('true');
  await button(page, 'Save agent').click();
  await link(page.getByRole('article', { name: 'Buyer' }), 'Edit').click();
  expect(await tenant.api('GET', `agents/${id}`)).toMatchObject({
    status: 'inactive',
    description: 'Buys chairs',
    requiresApproval: true,
  });

  await button(page, 'Delete agent').click();
  const dialog = page.getByRole('dialog');
  await see(dialog, 'it will be active');
  await saveElsewhere({ name: 'Renamed' });
  await button(dialog, 'Delete agent').click();
  await see(dialog, 'Someone else changed name');
  await button(dialog, 'Delete agent').click();
  await see(page.getByRole('article', { name: id }), 'built in');

  await link(page.getByRole('navigation'), 'Defaults').click();
  await field(page, 'Instructions').fill('Be brief.');
  await tenant.api('PUT', 'defaults', { settings: { require_approval: true } });
  await button(page, 'Save defaults').click();
  await see(page.getByRole('alert'), 'Someone else changed require_approval');
  await button(page, 'Save defaults').click();
  await see(page, /^Saved$/);
  expect((await tenant.api('GET', 'defaults')).settings).toEqual({ require_approval: true, instructions: 'Be brief.' });
});

test('a key signs in until it is revoked, and signing in again loses nothing that was typed', async () => {
  const tenant = await gatedTenant();
  const owner = await open(tenant.link('keys', { token: tenant.token('olga', 'operator') }));
  await button(owner, 'New key').click();
  await field(owner, 'Name').fill('shop');
  await field(owner, 'Role').selectOption('model');
  await button(owner, 'Create key').click();
  const key = await field(owner, 'key').inputValue();
  await button(owner, 'Done').click();
  await see(owner, 'caller that never approves');

  const page = await open(tenant.link('playground', { agent: 'buyer' }), /401/);
  await signIn(page, signTestToken({}, `not-${testSecret}`));
  await page.getByRole('alert').waitFor();
  await signIn(page, key);
  await field(page, 'Message').waitFor();
  await button(owner, 'Revoke').click();
  await button(owner.getByRole('dialog'), 'Revoke').click();
  await see(page, 'Your session has ended');

  const expiring = await open(tenant.link('playground', { token: tenant.token('alice') }), /401/);
  await field(expiring, 'Message').fill('half a thought');
  // Stands in for the token's expiry, at a moment of the test's choosing.
  await expiring.route('**/agents/*/', (route) => route.continue({ headers: { authorization: 'Bearer expired' } }));
  await button(expiring, 'Send').click();
  await see(expiring, 'Your session has ended');
  await signIn(expiring, tenant.token('alice'));
  await expiring.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await field(expiring, 'Message').inputValue()).toBe('half a thought');
});

test('the link printed at a first start signs in, and its token stays out of the address and the log', async () => {
  const fresh = await startGatewayProcess({ env: { JWT_SECRET_KEY: undefined } });
  onTestFinished(async () => void (await fresh.stop()));
  const [address, token] = /http\S+token=(\S+)/.exec(fresh.stderr())!;
  const page = await open(address);
  await button(page, 'Open').click();
  await link(page, 'Try an agent').click();
  await say(page, 'ask for approval');
  await button(page, 'Approve').click();
  await see(page, 'A real agent would now act.');
  expect(page.url() + fresh.stdout()).not.toContain(token);
  await button(page, 'Sign out').click();
  await page.reload();
  await button(page, 'Sign in').waitFor();
});

test('the policy stops markup, inline scripts and framing even if the page tried them', async () => {
  const page = await open(`${gateway.url}/console/`, /Trusted|Content Security Policy/);
  await expect(page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<b>'))).rejects.toThrow('Trusted');
  const response = await fetch(`${gateway.url}/console/`);
  const policy = response.headers.get('content-security-policy')!.split('; ');
  expect(policy).toEqual(expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"]));
  const headers = { 'if-none-match': response.headers.get('etag')!, 'cache-control': 'max-age=0' };
  expect((await fetch(`${gateway.url}/console/`, { headers })).status).toBe(304);
});
