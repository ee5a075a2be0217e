import { startRealLangGraph } from '@a2a-gateway/testbed/langgraph/real-langgraph';
import { testLangGraphThroughGateway } from './langgraph-suite.ts';

testLangGraphThroughGateway(startRealLangGraph);
