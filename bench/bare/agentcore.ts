import { randomUUID } from 'node:crypto';
import {
  BedrockAgentCoreClient,
  type HarnessMessage,
  InvokeHarnessCommand,
} from '@aws-sdk/client-bedrock-agentcore';
import { modelOf, profileSchema, regionOf } from '../../src/harnesses/agentcore/profile.ts';
import { SYSTEM_PROMPT } from '../model/script.ts';
import { serveSessions } from './serve-sessions.ts';

// The engine's profile, so that both sides invoke the same harness with the same model.
const profile = profileSchema.parse(JSON.parse(String(process.env.AGENTCORE_PROFILE)));
if (profile.provisioning !== 'shared') {
  throw new Error('The profile must name a harness.');
}
const client = new BedrockAgentCoreClient({
  region: regionOf(profile),
  endpoint: profile.endpoint_url,
});

serveSessions(() => {
  const runtimeSessionId = randomUUID();
  // A session of the stand-in keeps what it was sent, but not what it answered.
  let lastAnswer: HarnessMessage[] = [];

  return async (message, onText) => {
    const { stream = [] } = await client.send(
      new InvokeHarnessCommand({
        harnessArn: profile.arn,
        runtimeSessionId,
        model: modelOf(profile),
        systemPrompt: [{ text: SYSTEM_PROMPT }],
        messages: [...lastAnswer, { role: 'user', content: [{ text: message }] }],
      }),
    );

    let answer = '';
    for await (const { contentBlockDelta } of stream) {
      const text = contentBlockDelta?.delta?.text;
      if (text) {
        answer += text;
        onText(text);
      }
    }
    lastAnswer = [{ role: 'assistant', content: [{ text: answer }] }];
  };
});
