// With CONSOLE_SHOTS set to a folder, it also saves a picture of each page there.
import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { button, field, link, phone, see, signIn, startConsole } from './support/steps.ts';

const { open, hermes, onHermes, tenantWith } = await startConsole({ ADMIN_PASSWORD: 'a password for tests' });

const looks = {
  light: { colorScheme: 'light', width: 1280, height: 800 },
  dark: { colorScheme: 'dark', width: 1280, height: 800 },
  phone: { colorScheme: 'light', ...phone.viewport },
} as const;

async function findings(page: Page, name: string): Promise<string[]> {
  const found: string[] = [];
  for (const [look, { colorScheme, ...size }] of Object.entries(looks)) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    // Only the colours differ in the dark.
    const options = { resultTypes: ['violations'], ...(look === 'dark' && { runOnly: ['color-contrast'] }) };
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(options)})`);
    for (const { id, impact, nodes } of violations)
      found.push(`${name}, ${look}: ${impact} ${id} at ${nodes[0]?.html}`);
    if ((await page.evaluate(() => document.documentElement.scrollWidth)) > size.width)
      found.push(`${name}, ${look}: too wide`);
    const folder = process.env.CONSOLE_SHOTS;
    const fullPage = (await page.getByRole('dialog').count()) === 0;
    if (folder) await page.screenshot({ path: `${folder}/${name}-${look}.png`, fullPage, caret: 'initial' });
  }
  await page.setViewportSize(looks.light);
  return found;
}

async function busyTenant() {
  const rules = JSON.parse(
    '[{"when": "text.contains(\\"forklift\\")", "then": "ask", "approvers": 2}, {"when": "true", "then": "allow"}]',
  );
  const tenant = await tenantWith({
    approval_rules: rules,
    description: 'Orders office supplies',
    price_per_task: 0.25,
  });
  const { agent_type, ...backend } = onHermes;
  const backends = [
    { id: 'one', ...backend },
    { id: 'two', ...backend, draining: true },
  ];
  await tenant.api('PUT', 'agents/pool', { name: 'Research pool', metadata: { agent_type, backends } });
  await tenant.api('PUT', 'agents/asker', { metadata: { agent_type: 'interviewer' } });
  await tenant.api('PUT', 'budget', { tasks: 10, cost: 5 });
  await tenant.api('PUT', `keys/${(await tenant.api('POST', 'keys', { name: 'shop' })).id}/budget`, { tasks: 0 });
  const answer =
    '## Prices\n\n| Item | Each |\n|-|-|\n| Chair | 40 |\n\n- **Oak** is `in stock`\n\n> [More](https://example.com)\n\n```\nls -l\n```';
  hermes.on('Compare chairs', [{ tool: 'search' }, { tool: 'browse', error: true }, answer]);
  hermes.on('Break', [{ fail: 'The model is out of credit.' }]);
  const [answered, denied] = [
    await tenant.send('buyer', 'Compare chairs', 'root'),
    await tenant.send('buyer', 'A red forklift'),
  ];
  await tenant.send('buyer', 'Break something');
  await tenant.send('buyer', 'Buy a forklift');
  await tenant.send('asker', 'report');
  await tenant.send('asker', 'חולצה אחת, בבקשה!', 'root');
  await expect.poll(() => tenant.api('GET', `tasks/${answered}`)).toMatchObject({ status: 'completed' });
  return { tenant, answered, denied };
}

test('axe finds nothing on any page, in light, in dark or at 320 px, and none is wider than the screen', async () => {
  const { tenant, answered, denied } = await busyTenant();
  const page = await open(tenant.link('partition'));
  await page.evaluate(axe.source);
  const found: string[] = [];
  async function check(name: string, text: string | RegExp): Promise<void> {
    await see(page.locator('main, dialog'), text);
    await page
      .getByText(/^(Loading|Checking)…$/)
      .first()
      .waitFor({ state: 'detached' });
    found.push(...(await findings(page, name)));
  }
  async function visit(name: string, text: string | RegExp, route = name, params = {}): Promise<void> {
    await page.goto(tenant.link(route, params));
    await check(name, text);
  }
  async function checkDialog(name: string, opener: string, text: string): Promise<void> {
    await button(page, opener).first().click();
    await check(name, text);
    await page.keyboard.press('Escape');
  }

  await check('sign-in', 'Stay signed in');
  await signIn(page, tenant.token('root', 'admin'));
  await check('chooser', tenant.partition);
  await page.goto(tenant.link('approvals'));
  await see(page, 'A red forklift');
  const { approval } = await tenant.api('GET', `tasks/${denied}`);
  await tenant.api('POST', `tasks/${denied}/deny`, {
    approvalId: approval.id,
    reason: 'We have one already. '.repeat(9),
  });
  await check('approvals', 'Denied');
  await visit('tasks', 'out of credit');
  await visit('task', 'in stock', 'tasks', { task: answered });
  await link(page, 'Reopen conversation').click();
  await check('playground', 'View task');
  await checkDialog('earlier-chats', 'Earlier chats', 'just now');
  const { tasks } = await tenant.api('GET', 'tasks?agentId=asker&caller=root');
  await visit('question', 'Which size?', 'playground', { agent: 'asker', context: tasks[0].contextId });
  await visit('agents', 'Draining');
  await page.goto(tenant.link('agents', { edit: 'buyer' }));
  await page.getByText('Try them on a sample').click();
  await field(page, 'Timeout').fill('soon');
  await button(page, 'Save agent').click();
  await check('agent-form', 'must be a number');
  await checkDialog('delete-agent', 'Delete agent', '1 open task');
  await visit('keys', 'shop');
  await checkDialog('new-key', 'New key', 'Research pool');
  await visit('defaults', 'Save defaults');
  await visit('usage', 'Spent');
  await checkDialog('budget', 'Set budget', 'An empty field');
  await visit('audit', 'We have one already');
  await visit('tenants', 'not declared');
  await visit('missing', 'not available');
  expect(found).toEqual([]);
});

test('a phone reaches every page, says who is signed in, and hides no control or warning', async () => {
  const tenant = await tenantWith();
  const page = await open(tenant.link('approvals', { token: tenant.token('root', 'admin') }), undefined, phone);
  await see(page.getByRole('banner'), 'root');
  expect((await page.getByRole('navigation').boundingBox())!.height).toBe(58);
  await page.goto(tenant.link('agents', { edit: 'buyer' }));
  await button(page, 'Delete agent').click();
  await see(page, 'This cannot be undone');
  await page.keyboard.press('Escape');
  await button(page, 'More').click();
  const tabs = await page.getByRole('navigation').getByRole('link').all();
  expect(tabs).toHaveLength(9);
  for (const tab of tabs) {
    const { x, y, width, height } = (await tab.boundingBox())!;
    expect([x >= 0, x + width <= 320, y + height <= 640]).toEqual([true, true, true]);
  }
  await link(page, 'Tenants').click();
  await page.getByRole('heading', { name: 'Tenants' }).waitFor();
});
