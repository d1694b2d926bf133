harnesses:
  thinker:
    manifest: ./manifest.json

agents:
  - id: thoughtful
    system_prompt: You are a careful assistant.
    execution_harness_id: thinker
    harness_options:
      guidance: Think once before each answer.
