import { runTurn } from '@a2a-gateway/handler/testing';
import { createLangGraphHandler } from '@a2a-gateway/handler-langgraph';
import { type RealLangGraph, startRealLangGraph } from '@a2a-gateway/testbed/langgraph/real-langgraph';
import { beforeAll, describe, expect, test } from 'vitest';
import { configFor, testLangGraph } from './langgraph-suite.ts';

let server: RealLangGraph;
beforeAll(async () => {
  server = await startRealLangGraph();
  return () => server.close();
});

testLangGraph(() => server);

describe.each(['batched', 'per_call'])("LangChain's middleware in %s mode", (langgraph_assistant_id) => {
  /** The model calls the tool once for each payee. */
  async function pay(payees: string[], approved: string[], options = {}) {
    const before = (await server.payments()).length;
    const result = await runTurn(createLangGraphHandler, {
      config: { ...configFor(server), langgraph_assistant_id },
      message: `pay ${payees.join(' ')}`,
      replies: (pause) => ({ approved: approved.includes(pause.arguments.to) }),
      ...options,
    });
    expect(result.error ?? result.state).toBe('completed');
    return {
      asked: result.pauses.map(({ action }) => action).sort(),
      paid: (await server.payments()).slice(before).sort(),
    };
  }

  test.each([
    [['a'], ['a']],
    [['a'], []],
    [
      ['a', 'b', 'c'],
      ['a', 'c'],
    ],
  ])('of %j, runs each of %j once, and no other', async (payees, approved) => {
    expect(await pay(payees, approved)).toEqual({ asked: payees.map((to) => `pay {"to":"${to}"}`), paid: approved });
  });

  test.each(['before-answer', 'after-answer'])('runs the tool once with a crash %s', async (crashOnReply) => {
    expect((await pay(['a'], ['a'], { crashOnReply })).paid).toEqual(['a']);
  });
});
