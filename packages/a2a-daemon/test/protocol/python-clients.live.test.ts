import { execFile } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ensureVirtualEnvironment } from '@a2a-gateway/testbed/python/virtual-environment';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { gate, type TestGateway } from '../support/gateway.ts';
import { startWithGrpc } from './rig.ts';

let rig: TestGateway;

beforeAll(async () => {
  rig = await startWithGrpc({ agents: [{ id: 'helper', name: 'Helper' }] }, { limits: { keepAliveMs: 50 } });
});
afterAll(() => rig.close());

/** Resolves once the gateway has written that many keep-alives to one response. */
function keepAlives(count: number): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  function watch(event: unknown): void {
    const { response } = event as { response: ServerResponse };
    const write = response.write.bind(response);
    let seen = 0;
    response.write = (frame: string) => {
      if (frame.startsWith(':') && ++seen === count) resolve();
      return write(frame);
    };
  }
  subscribe('http.server.request.start', watch);
  onTestFinished(() => void unsubscribe('http.server.request.start', watch));
  return promise;
}

describe.each([
  { name: 'a2a-python-1', requirement: 'a2a-sdk[grpc]==1.4.1', bindings: ['JSONRPC', 'HTTP+JSON', 'GRPC'] },
  { name: 'a2a-python-0.3', requirement: 'a2a-sdk==0.3.22', bindings: ['JSONRPC', 'HTTP+JSON'] },
])('$requirement', ({ name, requirement, bindings }) => {
  let python: string;
  beforeAll(async () => {
    python = (await ensureVirtualEnvironment(name, [requirement])).bin('python');
  });

  test.each(bindings)('%s: discovery, a stream with a silence, approval, cancel and a refusal', async (binding) => {
    const silence = binding === 'GRPC' ? [] : [{ wait: keepAlives(3) }];
    const progress = { type: 'progress', progress: { kind: 'note', detail: 'Thinking' } } as const;
    const prompts = {
      stream: rig.handler.script('Hello', progress, ...silence, ', ', 'wörld 🙂'),
      approval: rig.handler.script('Asking ', { approval: 'rm -r build' }, ' and done'),
      endless: rig.handler.script('Begun', gate()),
    };
    const args = [join(import.meta.dirname, 'python-client.py'), rig.agentUrl('helper'), await rig.token(), binding];
    const { stdout } = await promisify(execFile)(python, [...args, JSON.stringify(prompts)], { timeout: 120_000 });
    const report = JSON.parse(stdout);
    expect(report).toMatchObject({
      name: 'Helper',
      paused: { state: 'input_required', answer: 'Asking ' },
      approved: { state: 'completed', answer: 'Asking [approved] and done' },
      canceled: 'canceled',
      endless: { state: 'canceled', answer: 'Begun' },
    });
    expect(report.streamed.at(-1)).toMatchObject({ state: 'completed', answer: 'Hello, wörld 🙂' });
    // Over HTTP+JSON, 0.3.22 shows only the status of a refusal.
    const showsBody = binding !== 'HTTP+JSON' || !requirement.includes('0.3');
    expect(report.refusal).toContain(showsBody ? 'only its contextId' : 'HTTP Error 400');
    await expect.poll(() => rig.handler.canceled).toContain(prompts.endless);
  });
});
