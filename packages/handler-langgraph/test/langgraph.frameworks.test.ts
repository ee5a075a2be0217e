import { startRealLangGraph } from '@a2a-gateway/testbed/langgraph/real-langgraph';
import type { LangGraphServer } from '@a2a-gateway/testbed/langgraph/test-graph';
import { beforeAll } from 'vitest';
import { testLangGraph } from './langgraph-suite.ts';

let server: LangGraphServer;
beforeAll(async () => {
  server = await startRealLangGraph();
  return () => server.close();
});

testLangGraph(() => server);
