import { testConformance } from '../support/kit.ts';

testConformance('thinker');
