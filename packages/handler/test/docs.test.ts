import { join } from 'node:path';
import { examplesIn, runExample } from '@a2a-gateway/testbed/markdown/examples';
import { startScriptedModel } from '@a2a-gateway/testbed/model/scripted-model';
import { expect, onTestFinished, test } from 'vitest';

const root = join(import.meta.dirname, '..');
const [chatHandler, check, painter, payer] = await examplesIn(join(root, '../../docs/guides/write-a-handler.md'), 'js');

test("the README's example runs", async () => {
  const [example] = await examplesIn(join(root, 'README.md'), 'js');
  expect(await runExample(root, example)).toBe('completed Hello, Ada');
});

test("the guide's handler passes the guide's check", async () => {
  const model = await startScriptedModel(() => ({ tokens: ['Hello', ' there'] }));
  onTestFinished(() => model.close());
  model.on('million', { tokens: ['1', new Promise(() => {})] });
  const env = { CHAT_URL: model.url, CHAT_MODEL: model.name };
  const output = await runExample(root, check, { files: { 'chat-handler.mjs': chatHandler }, env });
  expect(output).toBe('completed Hello there');
});

test("the guide's pause runs", async () => {
  expect(await runExample(root, painter)).toBe('Painted it blue.');
});

test("the guide's payer pays once, and twice without its durable checkpoint", async () => {
  expect(await runExample(root, payer)).toBe('It pays once.');
  await expect(runExample(root, payer.replace(', durable: true', ''))).rejects.toThrow('It acted 2 times, not 1');
});
