-- A database as format 2 wrote it. Never edit or regenerate this file.
BEGIN TRANSACTION;
CREATE TABLE agent_versions (
    agent_id TEXT NOT NULL,
    version  INTEGER NOT NULL,
    body     TEXT NOT NULL,
    PRIMARY KEY (agent_id, version)
  ) STRICT;
INSERT INTO "agent_versions" VALUES('saved',1,'{"agentId":"saved","version":1,"source":"api","blueprint":{"id":"saved","name":"Saved","description":"","harness":{"id":"agentcore","profile_id":"default","options":{}},"prompt":{"system":"Saved prompt","variables":{},"context_sources":[]},"model":{"policy":"harness_default","id":null,"provider":null},"tools":{"bindings":[],"approval_policy":"sensitive_only","approvals":[]},"thread":{"persistence":"durable","retention_profile":"standard","clear_policy":"new_epoch"},"memory":{"enabled":false,"read_scopes":["user"],"write_scope":"user","kinds":["semantic"],"retrieval":"on_demand","max_results":10,"write_policy":"approval_for_sensitive","retention_profile":"standard"},"workspace":{"persistence":"none","sandbox_profile":null},"streaming":{"protocol":"canonical","replay":"required"},"delegation":{"agents":[],"max_depth":1,"max_parallel":1},"limits":{"max_run_seconds":900,"max_tool_calls":50}},"enabled":true,"configFingerprint":"51cb6dc82fdb433e925aa991d9f9259a0a50096172b979f7f6e87f092565178d","catalogRevision":"87533d064346ba4896364baff23cebf1d5731e5eddd14c4b11e2e3d0c4439b33","createdAt":"2027-01-04T12:41:46.316Z","updatedAt":"2027-01-04T12:41:46.316Z"}');
CREATE TABLE bindings (
    number          INTEGER PRIMARY KEY,
    binding_id      TEXT NOT NULL UNIQUE,
    scope           TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    agent_id        TEXT NOT NULL,
    epoch           INTEGER NOT NULL,
    busy            INTEGER NOT NULL DEFAULT 0
  ) STRICT;
INSERT INTO "bindings" VALUES(1,'binding-cc2e4bf7c7937c01425eb0a0bd9ba27e10c411c565d63fd6f8474b2c0b0ef77a','caller:operator','c1','helper',0,0);
INSERT INTO "bindings" VALUES(2,'binding-fe83436f7bba26de3bfc3a2a64ce232e8d392961995e08dd09df8f89b0336659','caller:operator','c1','other',0,0);
CREATE TABLE daily_spending (
    agent_id TEXT NOT NULL,
    day      TEXT NOT NULL,
    tokens   REAL NOT NULL,
    cost     REAL NOT NULL,
    seconds  REAL NOT NULL,
    PRIMARY KEY (agent_id, day)
  ) STRICT;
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
INSERT INTO "log" VALUES(1,1,'run-6d658159d696063186221a07c86e2458',1799066504910,0,'[{"type":"opened","header":{"owner":"operator","harnessId":"claude_agent_sdk","profileId":"default","options":{"max_turns":1},"model":{"policy":"harness_default","id":null,"provider":null},"pinnedVersion":null}},{"type":"accepted","request":{"caller":"operator","command":{"kind":"start","message":"Hi","whenPaused":"wait"},"user":{"sub":"operator","is_admin":true}}}]',NULL);
INSERT INTO "log" VALUES(1,2,'run-6d658159d696063186221a07c86e2458',1799066505030,1,'[{"type":"started"}]','[{"event_type":"run.started","data":{"harness_id":"claude_agent_sdk","agent_version":1,"binding_id":"binding-cc2e4bf7c7937c01425eb0a0bd9ba27e10c411c565d63fd6f8474b2c0b0ef77a"}}]');
INSERT INTO "log" VALUES(1,3,'run-6d658159d696063186221a07c86e2458',1799066505596,2,NULL,'[{"event_type":"content.delta","data":{"text":"Hello"}}]');
INSERT INTO "log" VALUES(1,4,'run-6d658159d696063186221a07c86e2458',1799066505603,3,'[{"type":"spent","spend":{"tokens":18,"cost":0,"seconds":0.573}},{"type":"step","step":{"text":"Hello","reasoning":[],"calls":[],"usage":{"input_tokens":11,"output_tokens":7}}}]','[{"event_type":"usage.updated","data":{"usage":{"input_tokens":11,"output_tokens":7}}}]');
INSERT INTO "log" VALUES(1,5,'run-6d658159d696063186221a07c86e2458',1799066505611,3,'[{"type":"spent","spend":{"tokens":0,"cost":0,"seconds":0.008}}]',NULL);
INSERT INTO "log" VALUES(1,6,'run-6d658159d696063186221a07c86e2458',1799066505611,4,'[{"type":"ended","ending":{"status":"completed"}}]','[{"event_type":"run.completed","data":{}}]');
INSERT INTO "log" VALUES(2,1,'run-3fcfd031ed54fb4d92bdfc012ecf065b',1799066505623,0,'[{"type":"opened","header":{"owner":"operator","harnessId":"dynamic_agents","profileId":"default","options":{},"model":{"policy":"harness_default","id":null,"provider":null},"fallbackFrom":"strands","pinnedVersion":null}},{"type":"accepted","request":{"caller":"operator","command":{"kind":"start","message":"Hi","whenPaused":"wait"},"user":{"sub":"operator","is_admin":true}}}]',NULL);
INSERT INTO "log" VALUES(2,2,'run-3fcfd031ed54fb4d92bdfc012ecf065b',1799066506088,2,'[{"type":"started"}]','[{"event_type":"run.started","data":{"harness_id":"dynamic_agents","fallback_from":"strands","agent_version":1,"binding_id":"binding-fe83436f7bba26de3bfc3a2a64ce232e8d392961995e08dd09df8f89b0336659"}},{"event_type":"warning","data":{"code":"harness_fallback","message":"Harness ''strands'' is down, so this conversation runs on ''dynamic_agents''."}}]');
INSERT INTO "log" VALUES(2,3,'run-3fcfd031ed54fb4d92bdfc012ecf065b',1799066506208,3,NULL,'[{"event_type":"content.delta","data":{"text":"Hello"}}]');
INSERT INTO "log" VALUES(2,4,'run-3fcfd031ed54fb4d92bdfc012ecf065b',1799066506208,5,'[{"type":"spent","spend":{"tokens":18,"cost":0,"seconds":0.119}},{"type":"step","step":{"text":"Hello","reasoning":[],"calls":[],"usage":{"input_tokens":11,"output_tokens":7}}},{"type":"spent","spend":{"tokens":0,"cost":0,"seconds":0.034}},{"type":"ended","ending":{"status":"completed"}}]','[{"event_type":"usage.updated","data":{"usage":{"input_tokens":11,"output_tokens":7}}},{"event_type":"run.completed","data":{}}]');
CREATE TABLE provider_resources (
    harness_id TEXT NOT NULL,
    agent_id   TEXT NOT NULL,
    body       TEXT NOT NULL,
    PRIMARY KEY (harness_id, agent_id)
  ) STRICT;
INSERT INTO "provider_resources" VALUES('agentcore','saved','[{"region":"us-east-1","endpoint":"http://127.0.0.1:43345","timeoutSeconds":300,"arn":"arn:aws:bedrock-agentcore:us-east-1:123456789012:harness/he_saved_e4a2559178274f2e113f-fd5ac26949","fingerprint":"e8114ae80fc5a896cd0b1e905b360c3db55b3839b6a4c0910a883a0294805b2a"}]');
CREATE TABLE runs (run_id TEXT PRIMARY KEY, binding INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO "runs" VALUES('run-3fcfd031ed54fb4d92bdfc012ecf065b',2);
INSERT INTO "runs" VALUES('run-6d658159d696063186221a07c86e2458',1);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO "settings" VALUES('secret','1D476EEA010808943120461E7DA2C93714027EB9B47FD0ED21C5095C993BC55F');
CREATE INDEX bindings_by_conversation ON bindings (scope, conversation_id, agent_id, epoch);
CREATE INDEX busy_bindings ON bindings (busy) WHERE busy = 1;
COMMIT;
PRAGMA user_version = 2;
