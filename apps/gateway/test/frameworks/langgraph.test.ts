import { hasPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { startFakeLangGraph } from '@a2a-gateway/testbed/langgraph/fake-langgraph';
import { describe } from 'vitest';
import { testLangGraphThroughGateway } from './langgraph-suite.ts';

describe.skipIf(!hasPostgres)('a fake LangGraph', () => testLangGraphThroughGateway(startFakeLangGraph));
