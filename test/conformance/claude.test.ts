import { testConformance } from '../support/kit.ts';

testConformance('claude_agent_sdk');
