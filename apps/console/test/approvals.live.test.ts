import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { button, deafen, field, goTo, see, startConsole } from './support/steps.ts';

const { open, tenantWith, onHermes } = await startConsole();
const card = (page: Page, text: string) => page.getByRole('article').filter({ hasText: text });
const actions = (page: Page) => page.locator('.action').allTextContents();

async function deny(tenant: Awaited<ReturnType<typeof tenantWith>>, task: string, reason?: string): Promise<void> {
  const { approval } = await tenant.api('GET', `tasks/${task}`);
  await tenant.api('POST', `tasks/${task}/deny`, { approvalId: approval.id, reason });
}

test('of more than 100 approvals the most urgent is first, and a card that is pushed past 100 stays live', async () => {
  const tenant = await tenantWith({ require_approval: true });
  await tenant.api('PUT', 'agents/urgent', {
    metadata: { ...onHermes, require_approval: true, approval_timeout: 900 },
  });
  await tenant.send('urgent', 'the oldest and most urgent');
  const orders: string[] = [];
  for (let number = 0; number < 102; number += 1) orders.push(await tenant.send('buyer', `order ${number}.`));
  const page = await open(tenant.link('approvals', { token: tenant.token('ann', 'approver') }));
  await button(page, 'Show less urgent approvals (3)').waitFor();
  expect((await actions(page)).slice(0, 2)).toEqual(['the oldest and most urgent', 'order 0.']);

  for (const text of ['late one', 'late two', 'late three']) await tenant.send('urgent', text);
  await see(page, 'late three');
  await deny(tenant, orders[98]!);
  await see(card(page, 'order 98.'), 'Denied');
  await button(page, 'Most urgent first').click();
  await expect.poll(async () => (await actions(page))[1]).toBe('late one');
  await button(page, 'Show less urgent approvals (5)').click();
  await see(page, 'order 101.');
});

test('an approval that comes just after a denial says who denied it, with all of a long reason', async () => {
  const tenant = await tenantWith({ require_approval: true });
  const task = await tenant.send('buyer', 'ten chairs');
  const page = await open(tenant.link('approvals', { token: tenant.token('ann', 'approver') }), /40[09]/);
  await see(page, new RegExp(`Asked by alice on \\d+ \\w+ ${new Date().getFullYear()}`));
  await deafen(page);
  await button(page, 'Approve').and(page.locator('[aria-disabled=false]')).waitFor();
  await deny(tenant, task, `${'Too many. '.repeat(100)}The end.`);
  await button(page, 'Approve').click();
  await see(page, 'Already denied by root');
  expect(await page.getByRole('alert').count()).toBe(0);

  const cut = () => page.locator('footer .window').evaluate((box) => box.scrollHeight - box.clientHeight);
  expect(await cut()).toBeGreaterThan(0);
  await button(page, 'Show all').click();
  await expect.poll(cut).toBe(0);
});

test('Approve is offered only to those it will work for, and a card says who has approved so far', async () => {
  const tenant = await tenantWith({ approval_rules: JSON.parse('[{"when": "true", "then": "ask", "approvers": 2}]') });
  await tenant.send('buyer', 'a forklift');
  const as = (subject: string, role?: string) => open(tenant.link('approvals', { token: tenant.token(subject, role) }));
  const [alice, ann, bob] = await Promise.all([as('alice'), as('ann', 'approver'), as('bob', 'approver')]);
  await see(alice, 'You cannot approve it. This needs an approver');
  await expect.poll(() => button(alice, 'Deny').isEnabled()).toBe(true);
  expect(await button(alice, 'Approve').isEnabled()).toBe(false);

  await see(bob, '0 of 2 approvals');
  await button(ann, 'Approve').click();
  await see(ann, 'You have already approved this');
  await see(bob, '1 of 2 approvals: ann');
  await button(bob, 'Approve').click();
  await see(ann, 'Approved by ann, bob');
});

test('a reason outlasts a visit to another page and a reload, and stays with its own approval', async () => {
  const tenant = await tenantWith({ require_approval: true });
  for (const text of ['chairs', 'desks']) await tenant.send('buyer', text);
  const page = await open(tenant.link('approvals', { token: tenant.token('olga', 'operator') }));
  await field(card(page, 'desks'), 'Reason').fill('Ask finance');
  await goTo(page, 'Tasks');
  await see(page, '1–2 of 2');
  await page.reload();
  await goTo(page, 'Approvals');
  expect(await field(card(page, 'desks'), 'Reason').inputValue()).toBe('Ask finance');
  expect(await field(card(page, 'chairs'), 'Reason').inputValue()).toBe('');
});
