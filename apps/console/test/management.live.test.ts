import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { button, field, goTo, holdReply, link, see, startConsole } from './support/steps.ts';
import { tenantOf } from './support/tenant.ts';

const { open, gateway, hermes, onHermes, tenantWith } = await startConsole();
type Tenant = Awaited<ReturnType<typeof tenantWith>>;

const asAdmin = (tenant: Tenant, page: string, params: Record<string, string> = {}, expected?: RegExp) =>
  open(tenant.link(page, { ...params, token: tenant.token('root', 'admin') }), expected);
const placeholder = (page: Page, label: string) => field(page, label).getAttribute('placeholder');

describe('the agent form', () => {
  test('edits outlast leaving and a slow save, store no secret, and still meet a conflict or a deletion', async () => {
    const tenant = await tenantWith();
    const page = await asAdmin(tenant, 'agents', { edit: 'buyer' }, /412|404/);
    await field(page, 'Instructions').fill('Be brief.');
    await field(page, 'API key').fill('a-typed-secret');
    await goTo(page, 'Tasks');
    await see(page, 'No tasks yet');
    await tenant.api('PUT', 'agents/buyer', { metadata: { ...onHermes, instructions: 'Be kind.' } });
    await page.goBack();
    expect(await field(page, 'API key').inputValue()).toBe('a-typed-secret');
    expect(await page.evaluate(() => JSON.stringify({ ...sessionStorage }))).not.toContain('a-typed-secret');
    await page.reload();
    await button(page, 'Save agent').click();
    await see(page.getByRole('alert'), 'Yours would replace their instructions: "Be kind."');

    const reply = await holdReply(page, 'PUT', '**/api/agents/buyer');
    await button(page, 'Save agent').click();
    await reply.arrived;
    await field(page, 'Name').fill('Typed meanwhile');
    reply.release();
    await button(page, 'Save agent').and(page.locator('[aria-busy=false]')).waitFor();
    expect(await tenant.api('GET', 'agents/buyer')).toMatchObject({
      name: 'buyer',
      metadata: { instructions: 'Be brief.' },
    });
    await see(page, 'Unsaved changes');

    await tenant.api('DELETE', 'agents/buyer');
    await page.reload();
    await button(page, 'Save agent').click();
    await see(page.getByRole('alert'), 'Someone else deleted this');
    expect(await field(page, 'Name').inputValue()).toBe('Typed meanwhile');
    await expect(tenant.api('GET', 'agents/buyer')).rejects.toThrow('404');
  });

  test('what is typed while a new agent is saved goes on as an edit of it', async () => {
    const tenant = await tenantWith();
    const page = await asAdmin(tenant, 'agents', { add: '1' });
    await field(page, 'ID').fill('asker');
    await field(page, 'Type').selectOption('interviewer');
    const reply = await holdReply(page, 'PUT', '**/api/agents/asker');
    await button(page, 'Save agent').click();
    await reply.arrived;
    await field(page, 'Name').fill('Asker');
    reply.release();
    await page.waitForURL(/edit=asker/);
    await button(page, 'Save agent').click();
    await page.getByRole('article', { name: 'Asker', exact: true }).waitFor();
    await link(page, 'Add agent').click();
    expect(await field(page, 'ID').inputValue()).toBe('');
  });

  test('a test holds only for what was tested, and only Remove removes a secret', async () => {
    const tenant = await tenantWith();
    const page = await asAdmin(tenant, 'agents', { edit: 'buyer' });
    const healthy = page.getByText(/^Healthy$/);
    await button(page, 'Test connection').click();
    await healthy.waitFor();
    await button(page, 'Remove API key').click();
    await healthy.waitFor({ state: 'detached' });
    await button(page, 'Discard').click();

    const reply = await holdReply(page, 'POST', '**/test');
    await button(page, 'Test connection').click();
    await reply.arrived;
    await field(page, 'API URL').fill(`${hermes.url}/other`);
    reply.release();
    await button(page, 'Test connection').and(page.locator('[aria-busy=false]')).waitFor();
    expect(await healthy.count()).toBe(0);
    expect(await placeholder(page, 'API key')).toBe('Enter it again for the new address');
    await button(page, 'Discard').click();

    await field(page, 'API key').fill(' ');
    await button(page, 'Save agent').click();
    await see(page.getByRole('article', { name: 'buyer' }), 'Healthy');
  });

  test('an operator who is limited to one agent sees what applies to it, and why it cannot be deleted', async () => {
    const tenant = await tenantWith({ hermes_api_key: undefined });
    const { agent_type: _, ...backend } = onHermes;
    await tenant.api('PUT', 'defaults', {
      settings: { ...backend, require_approval: true, instructions: 'Be brief.' },
    });
    const token = gateway.token({ role: 'operator', partitions: [tenant.partition], agents: ['buyer'] });
    const page = await open(tenant.link('agents', { edit: 'buyer', token }));
    expect(await placeholder(page, 'Instructions')).toBe('Be brief.');
    expect(await field(page, 'Require approval').locator(':checked').textContent()).toBe('Default (Yes)');
    expect(await placeholder(page, 'API key')).toBe('This address needs its own key');
    await see(page, 'You cannot delete this agent. Only an admin may');
    expect(await button(page, 'Delete agent').count()).toBe(0);
    expect(await field(page, 'Price per task').isDisabled()).toBe(true);

    const labels = await page.locator('label').allTextContents();
    expect(labels).toEqual([...new Set(labels)]);
    expect(labels).toContain('Hermes approval timeout');
    await field(page, 'Approval timeout').fill('an hour');
    await button(page, 'Save agent').click();
    await see(page.getByRole('alert'), 'must be a number');
  });

  test('a deletion does what its confirmation says', async () => {
    const tenant = await tenantWith({ require_approval: true });
    const task = await tenant.send('buyer', 'ten chairs');
    await tenant.api('PUT', 'agents/a2a-hermes-agent', { status: 'inactive', metadata: onHermes });
    const page = await asAdmin(tenant, 'agents', { edit: 'buyer' });
    const dialog = page.getByRole('dialog');
    for (const [id, promise] of [
      ['buyer', 'It has 1 open task. Those that have not started will fail'],
      ['a2a-hermes-agent', 'it will be active and take tasks, as the default agent'],
    ] as const) {
      await page.goto(tenant.link('agents', { edit: id }));
      await page.getByRole('heading', { name: id, level: 1 }).waitFor();
      await button(page, 'Delete agent').click();
      await see(dialog, promise);
      await button(dialog, 'Delete agent').click();
      await link(page, 'Add agent').waitFor();
    }
    expect(await tenant.api('GET', `tasks/${task}`)).toMatchObject({ status: 'failed' });
    expect(await tenant.api('GET', 'agents/a2a-hermes-agent')).toMatchObject({ status: 'active', isDefault: true });
  });

  test('rules are written, tried on a sample before they are saved, and saved in order', async () => {
    const tenant = await tenantWith();
    const page = await asAdmin(tenant, 'agents', { edit: 'buyer' }, /400/);
    const rules = page.getByRole('group', { name: 'Rules for messages' });
    for (const [number, when, outcome] of [
      [1, 'true', 'Allow'],
      [2, 'data.amount >', 'Ask 2 people'],
    ] as const) {
      await button(rules, 'Add a rule').click();
      await field(rules, `Condition ${number}`).fill(when);
      await field(rules, `Outcome ${number}`).selectOption(outcome);
    }
    await button(rules, 'Move rule 2 up').click();
    await rules.getByText('Try them on a sample').click();
    await field(rules, 'Sample data').fill('{"amount": 700}');
    await button(rules, 'Try').click();
    await see(rules.getByRole('alert'), 'The rules need fixing');
    await field(rules, 'Condition 1').fill('data.amount > 500');
    await button(rules, 'Try').click();
    await see(rules, 'Asks 2 people Rule 1 matched.');
    await field(rules, 'Sample data').fill('{"amount": 7}');
    await rules.getByText('Rule 1 matched').waitFor({ state: 'detached' });
    await button(rules, 'Try').click();
    await see(rules, 'Allows it Rule 2 matched.');
    await button(page, 'Save agent').click();
    await link(page, 'Add agent').waitFor();
    expect((await tenant.api('GET', 'agents/buyer')).metadata.approval_rules).toEqual(
      JSON.parse('[{"when": "data.amount > 500", "then": "ask", "approvers": 2}, {"when": "true", "then": "allow"}]'),
    );
  });
});

test("a pool shows each member's health, and the MCP and OpenAI addresses answer", async () => {
  const { agent_type: _, ...backend } = onHermes;
  const backends = [
    { id: 'one', ...backend },
    { id: 'two', ...backend, hermes_api_key: 'not-the-key', draining: true },
  ];
  const tenant = await tenantWith({ backends });
  const page = await asAdmin(tenant, 'agents');
  const members = () => page.getByRole('list', { name: 'Pool members' }).getByRole('listitem').allTextContents();
  await expect.poll(members).toEqual(['one Healthy', expect.stringMatching(/^two Key refusedDraining/)]);

  const headers = {
    authorization: `Bearer ${tenant.token('alice')}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const models = await fetch(`${await field(page, 'OpenAI address').inputValue()}/models`, { headers });
  expect(await models.text()).toContain('"buyer"');
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
  const tools = await fetch(await field(page, 'MCP address').inputValue(), { method: 'POST', headers, body });
  expect(await tools.text()).toContain('ask_buyer');
});

test("a key's agents are picked, and no key stays active whose secret was never shown", async () => {
  const tenant = await tenantWith();
  const earlier = await tenant.api('POST', 'keys', { name: 'shop' });
  const page = await asAdmin(tenant, 'keys', {}, /ERR_FAILED/);
  const statuses = async () => {
    const { keys } = await tenant.api('GET', 'keys');
    return keys.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt)).map(({ status }) => status);
  };
  async function createSlowly() {
    const reply = await holdReply(page, 'POST', '**/api/keys');
    await button(page, 'New key').click();
    await field(page, 'Name').fill('shop');
    await field(page, 'buyer').check();
    await button(page, 'Create key').click();
    await reply.arrived;
    return reply;
  }

  const canceled = await createSlowly();
  await button(page, 'Cancel').click();
  canceled.release();
  await expect.poll(statuses).toEqual(['active', 'revoked']);
  await createSlowly();
  await page.reload();
  await expect.poll(statuses).toEqual(['active', 'revoked', 'revoked']);
  (await createSlowly()).lose();
  await page
    .getByRole('dialog')
    .getByText(/did not answer|connection is back/)
    .waitFor();
  await button(page, 'Create key').click();
  await button(page, 'Done').click();
  await expect.poll(statuses).toEqual(['active', 'revoked', 'revoked', 'revoked', 'active']);
  await see(page.getByRole('row').filter({ hasText: 'Active' }), 'caller, buyer');
  await see(page.getByRole('row').filter({ hasText: earlier.id }), 'all agents');
});

test('usage is charted against a budget that an admin sets, and the audit trail says who set it', async () => {
  const tenant = await tenantWith();
  const key = await tenant.api('POST', 'keys', { name: 'shop' });
  for (const caller of ['alice', 'alice', 'zoe']) await tenant.send('buyer', 'chairs', caller);
  await expect.poll(async () => (await tenant.api('GET', 'usage')).total.tasks).toBe(3);
  const page = await asAdmin(tenant, 'usage');
  await button(page, 'Set budget').click();
  await field(page, 'Tasks').fill('4');
  await tenant.api('PUT', 'budget', { cost: 9 });
  await button(page, 'Save budget').click();
  await see(page, 'Cost: 0 of 9');
  const chart = page.getByRole('img', { name: 'Tasks: 3 of 4' });
  expect(await chart.locator('rect').last().getAttribute('height')).toBe('75');
  await button(page, 'Add budget').click();
  await field(page, 'Tasks').fill('0');
  await button(page, 'Save budget').click();
  await see(page.getByRole('article', { name: key.id }), 'Spent');
  await field(page, 'Group').selectOption('By caller');
  await expect.poll(() => page.locator('td:nth-child(-n+2)').allTextContents()).toEqual(['alice', '2', 'zoe', '1']);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download CSV').click()]);
  expect(await readFile(await download.path(), 'utf8')).toContain('"buyer","zoe",1,');

  await goTo(page, 'Audit');
  await see(page, 'metadata.hermes_api_key set to "********"');
  await field(page, 'Action').selectOption('budget.set');
  await expect.poll(() => page.locator('main li').count()).toBe(3);
  await see(page.locator('main li').filter({ hasText: 'partition by root' }), 'tasks set to 4');

  const operator = await open(tenant.link('usage', { token: tenant.token('olga', 'operator') }));
  await see(operator.getByRole('article', { name: 'The partition' }), 'Only an admin can change it');
  expect(await link(operator, 'Tenants').count()).toBe(0);
});

test('an admin declares, suspends and resumes a tenant, and finds it in the chooser', async () => {
  const tenant = await tenantWith();
  const page = await asAdmin(tenant, 'tenants');
  await field(page, 'Tenant to declare').fill('a2a#globex');
  await button(page, 'Declare').click();
  const row = page.getByRole('row').filter({ hasText: 'a2a#globex' });
  await tenantOf(gateway, 'globex').send('demo', 'ask for approval');
  await expect.poll(() => tenantOf(gateway, 'globex').api('GET', 'approvals')).toMatchObject({ total: 1 });
  await button(row, 'Suspend').click();
  await button(page.getByRole('dialog'), 'Suspend').click();
  await see(row, 'Suspended');
  const token = gateway.token({ partitions: ['a2a#globex'] });
  const caller = await open(`${gateway.url}/console/#/approvals?token=${token}`, /403/);
  await see(caller.getByRole('alert'), /suspended/);

  await page.getByTitle('Change partition').click();
  await link(page, 'a2a#globex Suspended').click();
  await goTo(page, 'Approvals');
  await see(page, /You cannot approve it.*suspended/);
  await goTo(page, 'Tenants');
  await button(row, 'Resume').click();
  await see(row, 'Active');
  await see(caller, 'Asked by alice');
});
