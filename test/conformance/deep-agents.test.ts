import { testConformance } from '../support/kit.ts';

testConformance('dynamic_agents');
