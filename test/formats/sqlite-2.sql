-- A database as format 2 wrote it. Never edit or regenerate this file.
BEGIN TRANSACTION;
CREATE TABLE agent_versions (
    agent_id TEXT NOT NULL,
    version  INTEGER NOT NULL,
    body     TEXT NOT NULL,
    PRIMARY KEY (agent_id, version)
  ) STRICT;
INSERT INTO "agent_versions" VALUES('saved',1,'{"agentId":"saved","version":1,"source":"api","blueprint":{"id":"saved","name":"Saved","description":"","harness":{"id":"agentcore","profile_id":"default","options":{}},"prompt":{"system":"Saved prompt","variables":{},"context_sources":[]},"model":{"policy":"harness_default","id":null,"provider":null},"tools":{"bindings":[],"approval_policy":"sensitive_only","approvals":[]},"thread":{"persistence":"durable","retention_profile":"standard","clear_policy":"new_epoch"},"memory":{"enabled":false,"read_scopes":["user"],"write_scope":"user","kinds":["semantic"],"retrieval":"on_demand","max_results":10,"write_policy":"approval_for_sensitive","retention_profile":"standard"},"workspace":{"persistence":"none","sandbox_profile":null},"streaming":{"protocol":"canonical","replay":"required"},"delegation":{"agents":[],"max_depth":1,"max_parallel":1},"limits":{"max_run_seconds":900,"max_tool_calls":50}},"enabled":true,"configFingerprint":"51cb6dc82fdb433e925aa991d9f9259a0a50096172b979f7f6e87f092565178d","catalogRevision":"a6e5810cde05c1c2182aafb6355cdc77fc694d60bde6312a1052c9c6a6a8a724","createdAt":"2027-01-04T11:23:37.995Z","updatedAt":"2027-01-04T11:23:37.995Z"}');
CREATE TABLE bindings (
    number          INTEGER PRIMARY KEY,
    binding_id      TEXT NOT NULL UNIQUE,
    scope           TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    agent_id        TEXT NOT NULL,
    epoch           INTEGER NOT NULL,
    busy            INTEGER NOT NULL DEFAULT 0
  ) STRICT;
INSERT INTO "bindings" VALUES(1,'binding-743e58bf9f7137ebf09ed02f31c213e15b1822576b3e688d6d8ee30347aa1488','caller:operator','c1','helper',0,0);
INSERT INTO "bindings" VALUES(2,'binding-28f2d612658632adc6684e4a32767d1054914c21645215fc4426b73c8b34d1e2','caller:operator','c1','other',0,0);
CREATE TABLE files (
    namespace TEXT NOT NULL,
    path      TEXT NOT NULL,
    content   TEXT NOT NULL,
    PRIMARY KEY (namespace, path)
  ) STRICT;
CREATE TABLE log (
    binding       INTEGER NOT NULL,
    position      INTEGER NOT NULL,
    run_id        TEXT,
    at            INTEGER NOT NULL,
    last_sequence INTEGER NOT NULL,
    facts         TEXT,
    events        TEXT,
    PRIMARY KEY (binding, position)
  ) STRICT, WITHOUT ROWID;
INSERT INTO "log" VALUES(1,1,'run-81c7a63df8ed4aed3296b41952bee1db',1799061816364,0,'[{"type":"opened","header":{"owner":"operator","harnessId":"claude_agent_sdk","profileId":"default","options":{"max_turns":1},"model":{"policy":"harness_default","id":null,"provider":null},"pinnedVersion":null}},{"type":"accepted","request":{"caller":"operator","command":{"kind":"start","message":"Hi","whenPaused":"wait"}}}]',NULL);
INSERT INTO "log" VALUES(1,2,'run-81c7a63df8ed4aed3296b41952bee1db',1799061816468,1,'[{"type":"started"}]','[{"event_type":"run.started","data":{"harness_id":"claude_agent_sdk","agent_version":1,"binding_id":"binding-743e58bf9f7137ebf09ed02f31c213e15b1822576b3e688d6d8ee30347aa1488"}}]');
INSERT INTO "log" VALUES(1,3,'run-81c7a63df8ed4aed3296b41952bee1db',1799061817221,2,NULL,'[{"event_type":"content.delta","data":{"text":"Hello"}}]');
INSERT INTO "log" VALUES(1,4,'run-81c7a63df8ed4aed3296b41952bee1db',1799061817222,3,'[{"type":"step","step":{"text":"Hello","reasoning":[],"calls":[],"usage":{"input_tokens":11,"output_tokens":7}}}]','[{"event_type":"usage.updated","data":{"usage":{"input_tokens":11,"output_tokens":7}}}]');
INSERT INTO "log" VALUES(1,5,'run-81c7a63df8ed4aed3296b41952bee1db',1799061817226,4,'[{"type":"ended","ending":{"status":"completed"}}]','[{"event_type":"run.completed","data":{}}]');
INSERT INTO "log" VALUES(2,1,'run-06e4185dafefb54eeaa399b47382d19a',1799061817231,0,'[{"type":"opened","header":{"owner":"operator","harnessId":"dynamic_agents","profileId":"default","options":{},"model":{"policy":"harness_default","id":null,"provider":null},"fallbackFrom":"strands","pinnedVersion":null}},{"type":"accepted","request":{"caller":"operator","command":{"kind":"start","message":"Hi","whenPaused":"wait"}}}]',NULL);
INSERT INTO "log" VALUES(2,2,'run-06e4185dafefb54eeaa399b47382d19a',1799061817822,2,'[{"type":"started"}]','[{"event_type":"run.started","data":{"harness_id":"dynamic_agents","fallback_from":"strands","agent_version":1,"binding_id":"binding-28f2d612658632adc6684e4a32767d1054914c21645215fc4426b73c8b34d1e2"}},{"event_type":"warning","data":{"code":"harness_fallback","message":"Harness ''strands'' is down, so this conversation runs on ''dynamic_agents''."}}]');
INSERT INTO "log" VALUES(2,3,'run-06e4185dafefb54eeaa399b47382d19a',1799061817981,3,NULL,'[{"event_type":"content.delta","data":{"text":"Hello"}}]');
INSERT INTO "log" VALUES(2,4,'run-06e4185dafefb54eeaa399b47382d19a',1799061817982,5,'[{"type":"step","step":{"text":"Hello","reasoning":[],"calls":[],"usage":{"input_tokens":11,"output_tokens":7}}},{"type":"ended","ending":{"status":"completed"}}]','[{"event_type":"usage.updated","data":{"usage":{"input_tokens":11,"output_tokens":7}}},{"event_type":"run.completed","data":{}}]');
CREATE TABLE provider_resources (
    harness_id TEXT NOT NULL,
    agent_id   TEXT NOT NULL,
    body       TEXT NOT NULL,
    PRIMARY KEY (harness_id, agent_id)
  ) STRICT;
INSERT INTO "provider_resources" VALUES('agentcore','saved','[{"region":"us-east-1","endpoint":"http://127.0.0.1:43481","timeoutSeconds":300,"arn":"arn:aws:bedrock-agentcore:us-east-1:123456789012:harness/he_saved_7f3ab428f4590fdceacf-4ec65740e4","fingerprint":"7d57a6694874ce5961b827737e0a986fcc0f0f703378c142ccdad334f204bd7a"}]');
CREATE TABLE runs (run_id TEXT PRIMARY KEY, binding INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO "runs" VALUES('run-06e4185dafefb54eeaa399b47382d19a',2);
INSERT INTO "runs" VALUES('run-81c7a63df8ed4aed3296b41952bee1db',1);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO "settings" VALUES('secret','CE5FF4A214762A301AB443C9CE89073567CBD168C4CADF53C23859F3E0DCCFF4');
CREATE INDEX bindings_by_conversation ON bindings (scope, conversation_id, agent_id, epoch);
CREATE INDEX busy_bindings ON bindings (busy) WHERE busy = 1;
COMMIT;
PRAGMA user_version = 2;
