import type { Page } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startPrefixProxy } from './support/proxy.ts';
import { button, deafen, field, goTo, holdReply, link, say, see, startConsole } from './support/steps.ts';

const { open, gateway, hermes, tenantWith } = await startConsole();
const sends = '**/agents/*/';
const said = (page: Page) => page.locator('.said').allTextContents();

async function chatWith(metadata: object = {}, expected?: RegExp) {
  const tenant = await tenantWith(metadata);
  const page = await open(tenant.link('playground', { agent: 'buyer', token: tenant.token('alice') }), expected);
  await see(page, 'Say something to');
  return { tenant, page };
}

test('two questions and their answers are shown as they were said, in the playground and on the task', async () => {
  const { page } = await chatWith({ agent_type: 'interviewer' });
  await say(page, 'A shirt');
  await see(page, 'Which size?');
  await say(page, 'Large');
  await see(page, 'Which colour?');
  await say(page, 'Blue');
  await see(page, 'Completed');
  const order = ['A shirt', 'Two things first.', 'Which size?', 'Large', 'Noted.', 'Which colour?', 'Blue', 'Ordered.'];
  const shown = () => page.locator('.chat :is(.text, .answer)').allTextContents();
  expect(await shown()).toEqual(order);
  await link(page, 'View task').click();
  await see(page, 'Timeline');
  expect(await shown()).toEqual(order);
});

test('a playground whose agent is gone or inactive says so, and picks no other', async () => {
  const { tenant, page } = await chatWith();
  await field(page, 'Message').fill('for the buyer');
  await tenant.api('PUT', 'agents/buyer', { status: 'inactive' });
  await goTo(page, 'Playground');
  await page.reload();
  await see(page, 'buyer is inactive');
  expect(await field(page, 'Message').count()).toBe(0);
  await tenant.api('PUT', 'agents/buyer', { status: 'active' });
  await page.reload();
  expect(await field(page, 'Message').inputValue()).toBe('for the buyer');
  await tenant.api('DELETE', 'agents/buyer');
  await page.reload();
  await see(page, 'buyer is not available');
});

describe('after the reply to a send is lost', () => {
  async function sayAndLose(page: Page, text: string): Promise<void> {
    const reply = await holdReply(page, 'POST', sends);
    reply.lose();
    await say(page, text);
    await reply.arrived;
  }

  test('an answer is not sent again as a new task', async () => {
    const { tenant, page } = await chatWith({ agent_type: 'interviewer' }, /ERR_FAILED/);
    await say(page, 'A shirt');
    await see(page, 'Which size?');
    await say(page, 'Large');
    await see(page, 'Which colour?');
    await sayAndLose(page, 'Blue');
    await see(page, 'Completed');
    await field(page, 'Message').press('Enter');
    await expect.poll(() => field(page, 'Message').inputValue()).toBe('');
    expect(await said(page)).toEqual(['A shirt', 'Large', 'Blue']);
    expect(await tenant.api('GET', 'tasks')).toMatchObject({ total: 1 });
  });

  test('Enter finds the message that ran, edited or not, and one that never arrived runs only as edited', async () => {
    const { tenant, page } = await chatWith({}, /ERR_FAILED/);
    await deafen(page);
    await sayAndLose(page, 'Order 10');
    await see(page, 'did not answer');
    await say(page, 'Order 100');
    await see(page, 'Your earlier message did arrive');
    await see(page, 'Completed');
    expect(await said(page)).toEqual(['Order 10']);
    expect(await field(page, 'Message').inputValue()).toBe('Order 100');

    await sayAndLose(page, 'Order 20');
    await see(page, 'did not answer');
    await field(page, 'Message').press('Enter');
    await expect.poll(() => page.getByText('Completed').count()).toBe(2);

    await page.route(sends, (route) => route.abort(), { times: 1 });
    await say(page, 'Order 300');
    await see(page, 'did not answer');
    await say(page, 'Order 30');
    await expect.poll(() => said(page)).toEqual(['Order 10', 'Order 20', 'Order 30']);
    expect(await tenant.api('GET', 'tasks')).toMatchObject({ total: 3 });
  });
});

test("an outage's error is in plain words, covers no control, and goes when the gateway is back", async () => {
  const tenant = await tenantWith();
  const proxy = await startPrefixProxy(gateway.url);
  onTestFinished(proxy.close);
  const params = { agent: 'buyer', token: tenant.token('alice') };
  const page = await open(tenant.link('playground', params, proxy.url), /502|net::ERR_/);
  await see(page, 'Say something to');
  proxy.setDown(true);
  await say(page, 'Hello');
  await see(page.locator('form').getByRole('alert'), 'The gateway did not answer');
  for (const name of ['New chat', 'Send']) await button(page, name).click({ trial: true });
  proxy.setDown(false);
  await see(page, 'The connection is back');
  await expect.poll(() => page.getByRole('alert').count()).toBe(0);
  await button(page, 'Send').click();
  await see(page, 'Completed');
});

test('an answer is Markdown without markup or images, runs in its own direction, and is followed', async () => {
  const { page } = await chatWith();
  const [first, second] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const lines = (word: string) => `${'A line.\n\n'.repeat(60)}${word}\n\n`;
  const start = `שלום עולם!\n\n**Bold** <i>raw</i> ![chart](${hermes.url}/c.png) [run](javascript:alert(1))\n\n- one\n\n`;
  hermes.on('ספר לי', [start, lines('Middle'), { wait: first.promise }, lines('Later'), { wait: second.promise }]);
  await say(page, 'ספר לי!');
  const isInView = (text: string) =>
    page.getByText(text, { exact: true }).evaluate((line) => {
      const { x, y, height } = line.getBoundingClientRect();
      return document.elementFromPoint(x + 2, y + height / 2) === line;
    });
  await expect.poll(() => isInView('Middle')).toBe(true);
  const answer = page.locator('.answer');
  expect(await answer.locator('strong, li').allTextContents()).toEqual(['Bold', 'one']);
  await see(answer, '<i>raw</i>');
  expect(await answer.locator('img, i').count()).toBe(0);
  expect(await answer.getByRole('link').allTextContents()).toEqual(['Image: chart']);
  for (const text of ['ספר לי!', 'שלום עולם!'])
    expect(await page.getByText(text).evaluate((line) => getComputedStyle(line).direction)).toBe('rtl');

  await link(page, 'View task').click();
  await see(page, 'Timeline');
  first.resolve();
  await expect.poll(() => isInView('Later')).toBe(true);
  second.resolve();
});

test('files are attached and refused in plain words, and an earlier conversation is reopened', async () => {
  const { tenant, page } = await chatWith({ agent_type: 'interviewer' }, /413/);
  const attach = (name: string, mimeType: string, buffer: Buffer) =>
    page.locator('[type=file]').setInputFiles({ name, mimeType, buffer });
  await attach('song.mp3', 'audio/mpeg', Buffer.from([255, 0]));
  await say(page, 'Two files');
  await see(page.getByRole('alert'), 'audio/mpeg, which this agent cannot take');
  await button(page, 'Remove song.mp3').click();
  await attach('huge.png', 'image/png', Buffer.alloc(8 * 2 ** 20));
  await button(page, 'Remove huge.png').waitFor();
  await button(page, 'Send').click();
  await see(page.getByRole('alert'), /large|bytes/);
  await button(page, 'Remove huge.png').click();
  await attach('main.ts', 'video/mp2t', Buffer.from('let a;'));
  await button(page, 'Remove main.ts').waitFor();
  await attach('dot.png', 'image/png', Buffer.from([137, 80, 0]));
  await button(page, 'Remove dot.png').waitFor();
  await button(page, 'Send').click();
  await see(page, 'Got text/plain of 6 bytes and image/png of 3 bytes.');

  await button(page, 'New chat').click();
  await see(page, 'Say something to');
  await button(page, 'Earlier chats').click();
  await link(page, 'Two files').click();
  await see(page, 'Got text/plain');
  await say(page, 'report');
  await see(page, 'All that is on the shelves');
  const { tasks } = await tenant.api('GET', 'tasks');
  expect(tasks.map(({ contextId }) => contextId)).toEqual([tasks[0].contextId, tasks[0].contextId]);

  const height = () => page.evaluate(() => document.documentElement.scrollHeight);
  expect(await height()).toBeLessThan(1500);
  await button(page, 'Show all').click();
  await expect.poll(height).toBeGreaterThan(20_000);
});

test('a task says how many steps it leaves out, keeps failed ones, and hides no data part', async () => {
  const tenant = await tenantWith();
  hermes.on('many steps', [
    ...Array.from({ length: 125 }, (_, step) => ({ tool: `tool${step}`, error: step === 2 })),
    'Done.',
  ]);
  const task = await tenant.send('buyer', 'many steps');
  await expect.poll(() => tenant.api('GET', `tasks/${task}`)).toMatchObject({ status: 'completed' });
  const page = await open(tenant.link('tasks', { task, token: tenant.token('alice') }));
  // Each tool is two steps, and Hermes ends with a note on its reasoning.
  await see(page, 'Left out: 51 earlier steps');
  expect(await page.locator('.progress li').first().innerText()).toMatch(/^Failed\s+tool2\b/);

  await tenant.api('PUT', 'agents/asker', { metadata: { agent_type: 'interviewer' } });
  const taskId = await tenant.send('asker', 'A shirt');
  await page.goto(tenant.link('tasks', { task: taskId }));
  await see(page, 'Which size?');
  await tenant.send('asker', '', 'alice', { taskId, parts: [{ data: { approval: 'from legal' } }] });
  await see(page, '"approval": "from legal"');
});

test('tasks are found by id, caller or text, a failed one has its reason, and Back keeps the page', async () => {
  const tenant = await tenantWith({ hermes_api_key: 'not-the-key' });
  const failed = await tenant.send('buyer', 'Buy a piano', 'zoe');
  await expect.poll(() => tenant.api('GET', `tasks/${failed}`)).toMatchObject({ status: 'failed' });
  for (let number = 0; number < 25; number += 1) await tenant.send('demo', `order ${number}`);
  const page = await open(tenant.link('tasks', { token: tenant.token('olga', 'operator') }));
  await button(page, 'Older').click();
  await see(page.getByRole('row'), (await tenant.api('GET', `tasks/${failed}`)).reason);
  for (const back of [() => page.goBack(), () => page.locator('.back').click()]) {
    await link(page, 'Buy a piano').click();
    await see(page, 'Timeline');
    await back();
    await see(page, '26–26 of 26');
  }
  for (const text of [failed.slice(0, 13), 'ZOE', 'a piano']) {
    await page.getByRole('searchbox').fill(text);
    await page.waitForURL((url) => url.hash.includes(String(new URLSearchParams({ search: text }))));
    await expect.poll(() => page.locator('tbody a').allTextContents()).toEqual(['Buy a piano']);
  }
  await page.getByRole('searchbox').fill('a harp');
  await see(page, 'No task matches');
});

test('a task links to its children and its parent', async () => {
  const tenant = await tenantWith();
  const remote = {
    a2a_remote_url: gateway.agentUrl('buyer', tenant.partition.slice(4)),
    a2a_remote_token: tenant.token('bot'),
  };
  await tenant.api('PUT', 'agents/front', { metadata: { agent_type: 'a2a', ...remote } });
  const task = await tenant.send('front', 'Pass it on');
  await expect.poll(() => tenant.api('GET', `tasks/${task}`)).toMatchObject({ status: 'completed' });
  const { children } = await tenant.api('GET', `tasks/${task}`);
  const page = await open(tenant.link('tasks', { task, token: tenant.token('olga', 'operator') }));
  await link(page, children[0].taskId).click();
  await see(page, 'The sender says that it is the agent front, working for alice');
  await link(page, task).click();
  await see(page, 'Children');
});
