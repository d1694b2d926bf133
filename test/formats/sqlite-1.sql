-- A database as format 1 wrote it. Never edit or regenerate this file.
BEGIN TRANSACTION;
CREATE TABLE agent_versions (
    agent_id TEXT NOT NULL,
    version  INTEGER NOT NULL,
    body     TEXT NOT NULL,
    PRIMARY KEY (agent_id, version)
  ) STRICT;
INSERT INTO "agent_versions" VALUES('saved',1,'{"agentId":"saved","version":1,"source":"api","blueprint":{"id":"saved","name":"Saved","description":"","harness":{"id":"dynamic_agents","profile_id":"default","options":{}},"prompt":{"system":"Saved prompt","variables":{},"context_sources":[]},"model":{"policy":"harness_default","id":null,"provider":null},"tools":{"bindings":[],"approval_policy":"sensitive_only","approvals":[]},"thread":{"persistence":"durable","retention_profile":"standard","clear_policy":"new_epoch"},"memory":{"enabled":false,"read_scopes":["user"],"write_scope":"user","kinds":["semantic"],"retrieval":"on_demand","max_results":10,"write_policy":"approval_for_sensitive","retention_profile":"standard"},"workspace":{"persistence":"none","sandbox_profile":null},"streaming":{"protocol":"canonical","replay":"required"},"delegation":{"agents":[],"max_depth":1,"max_parallel":1},"limits":{"max_run_seconds":900,"max_tool_calls":50}},"enabled":true,"configFingerprint":"c28808358e74b01f215ec51c94dc21eb17da350a90e341598406838d051d4995","catalogRevision":"c2bdd118e2e8f6b5db95101235738712ce1b700eca628230cca106f8eac0bf23","createdAt":"2027-01-03T04:20:57.644Z","updatedAt":"2027-01-03T04:20:57.644Z"}');
CREATE TABLE bindings (
    number          INTEGER PRIMARY KEY,
    binding_id      TEXT NOT NULL UNIQUE,
    scope           TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    agent_id        TEXT NOT NULL,
    epoch           INTEGER NOT NULL,
    busy            INTEGER NOT NULL DEFAULT 0
  ) STRICT;
INSERT INTO "bindings" VALUES(1,'binding-03c73981bfa7d9b97e8f70cb93661a818ddb42388a2efcbf2e4a14d1121eaaa0','caller:operator','c1','helper',0,0);
INSERT INTO "bindings" VALUES(2,'binding-b606083ecb0f3e6a6b627f288553d041bfadd9d3fc6e0993a025973991838013','caller:operator','c1','saved',0,1);
CREATE TABLE files (
    namespace TEXT NOT NULL,
    path      TEXT NOT NULL,
    content   TEXT NOT NULL,
    PRIMARY KEY (namespace, path)
  ) STRICT;
INSERT INTO "files" VALUES('["helper","binding-03c73981bfa7d9b97e8f70cb93661a818ddb42388a2efcbf2e4a14d1121eaaa0","binding"]','/a.md','kept');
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
INSERT INTO "log" VALUES(1,1,'run-b62eff24d70784dc1cc0f6b5b02ecc80',1798950057153,0,'[{"type":"opened","header":{"owner":"operator","harnessId":"dynamic_agents","profileId":"default","pinnedVersion":null}},{"type":"accepted","request":{"caller":"operator","command":{"kind":"start","message":"Save it","whenPaused":"wait"},"idempotency":{"key":"first","fingerprint":"9be68f2834deb31db59db0fb7cb57b344302d081ba8b238c13e333bd1a60c75f"}}}]',NULL);
INSERT INTO "log" VALUES(1,2,'run-b62eff24d70784dc1cc0f6b5b02ecc80',1798950057154,1,'[{"type":"started"}]','[{"event_type":"run.started","data":{"harness_id":"dynamic_agents","agent_version":1,"binding_id":"binding-03c73981bfa7d9b97e8f70cb93661a818ddb42388a2efcbf2e4a14d1121eaaa0"}}]');
INSERT INTO "log" VALUES(1,3,'run-b62eff24d70784dc1cc0f6b5b02ecc80',1798950057604,4,'[{"type":"step","step":{"text":"","reasoning":[],"calls":[{"id":"call_write_file","name":"write_file","args":{"file_path":"/a.md","content":"kept"},"source":"builtin"},{"id":"call_write_todos","name":"write_todos","args":{"todos":[{"content":"Plan","status":"pending"}]},"source":"builtin"}],"usage":{"input_tokens":11,"output_tokens":7}}}]','[{"event_type":"usage.updated","data":{"usage":{"input_tokens":11,"output_tokens":7}}},{"event_type":"tool.started","data":{"tool_call_id":"call_write_file","tool_name":"write_file","arguments":{"file_path":"/a.md","content":"kept"}}},{"event_type":"tool.started","data":{"tool_call_id":"call_write_todos","tool_name":"write_todos","arguments":{"todos":[{"content":"Plan","status":"pending"}]}}}]');
INSERT INTO "log" VALUES(1,4,'run-b62eff24d70784dc1cc0f6b5b02ecc80',1798950057607,4,'[{"type":"dispatching","callId":"call_write_file"},{"type":"dispatching","callId":"call_write_todos"}]',NULL);
INSERT INTO "log" VALUES(1,5,'run-b62eff24d70784dc1cc0f6b5b02ecc80',1798950057612,5,'[{"type":"consumed","callId":"call_write_file","result":{"outcome":"success","text":"Updated file /a.md"}}]','[{"event_type":"tool.completed","data":{"tool_call_id":"call_write_file","result":"Updated file /a.md","outcome":"success"}}]');
INSERT INTO "log" VALUES(1,6,'run-b62eff24d70784dc1cc0f6b5b02ecc80',1798950057613,6,'[{"type":"harness_state","state":{"version":1,"data":{"todos":[{"content":"Plan","status":"pending"}],"movedMessages":{}}}},{"type":"consumed","callId":"call_write_todos","result":{"outcome":"success","text":"Updated todo list to [{''content'': ''Plan'', ''status'': ''pending''}]"}}]','[{"event_type":"tool.completed","data":{"tool_call_id":"call_write_todos","result":"Updated todo list to [{''content'': ''Plan'', ''status'': ''pending''}]","outcome":"success"}}]');
INSERT INTO "log" VALUES(1,7,'run-b62eff24d70784dc1cc0f6b5b02ecc80',1798950057618,8,NULL,'[{"event_type":"reasoning.delta","data":{"text":"Hmm."}},{"event_type":"content.delta","data":{"text":"Saved"}}]');
INSERT INTO "log" VALUES(1,8,'run-b62eff24d70784dc1cc0f6b5b02ecc80',1798950057618,10,'[{"type":"step","step":{"text":"Saved","reasoning":[{"text":"Hmm.","metadata":{"reasoningContent":true},"provider":"openai","model":"mock-1"}],"calls":[],"usage":{"input_tokens":11,"output_tokens":7}}},{"type":"ended","ending":{"status":"completed"}}]','[{"event_type":"usage.updated","data":{"usage":{"input_tokens":22,"output_tokens":14}}},{"event_type":"run.completed","data":{}}]');
INSERT INTO "log" VALUES(1,9,'run-54023b47cc94fa243e359a1f7a8c959b',1798950057625,0,'[{"type":"accepted","request":{"caller":"operator","command":{"kind":"start","message":"Close it","whenPaused":"wait"}}}]',NULL);
INSERT INTO "log" VALUES(1,10,'run-54023b47cc94fa243e359a1f7a8c959b',1798950057625,1,'[{"type":"started"}]','[{"event_type":"run.started","data":{"harness_id":"dynamic_agents","agent_version":1,"binding_id":"binding-03c73981bfa7d9b97e8f70cb93661a818ddb42388a2efcbf2e4a14d1121eaaa0"}}]');
INSERT INTO "log" VALUES(1,11,'run-54023b47cc94fa243e359a1f7a8c959b',1798950057634,3,'[{"type":"step","step":{"text":"","reasoning":[],"calls":[{"id":"call_tracker_close_issue","name":"tracker_close_issue","args":{"id":7},"source":"tracker","schema":{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object","properties":{"id":{"type":"integer","minimum":-9007199254740991,"maximum":9007199254740991},"delay_ms":{"type":"integer","minimum":-9007199254740991,"maximum":9007199254740991}},"required":["id"]}}],"usage":{"input_tokens":11,"output_tokens":7}}}]','[{"event_type":"usage.updated","data":{"usage":{"input_tokens":11,"output_tokens":7}}},{"event_type":"tool.started","data":{"tool_call_id":"call_tracker_close_issue","tool_name":"tracker_close_issue","arguments":{"id":7}}}]');
INSERT INTO "log" VALUES(1,12,'run-54023b47cc94fa243e359a1f7a8c959b',1798950057635,5,'[{"type":"ended","ending":{"status":"paused","interrupt":{"type":"tool_approval","interrupt_id":"interrupt-13eb66f1-3cb3-4d6d-a9a0-8c67a5ca2ec0","agent":"helper","tool_name":"tracker_close_issue","tool_args":{"id":7},"allowed_decisions":["approve","edit","reject"],"tool_approvals":[{"tool_name":"tracker_close_issue","tool_args":{"id":7},"tool_call_id":"call_tracker_close_issue","allowed_decisions":["approve","edit","reject"]}]}}}]','[{"event_type":"interrupt.requested","data":{"type":"tool_approval","interrupt_id":"interrupt-13eb66f1-3cb3-4d6d-a9a0-8c67a5ca2ec0","agent":"helper","tool_name":"tracker_close_issue","tool_args":{"id":7},"allowed_decisions":["approve","edit","reject"],"tool_approvals":[{"tool_name":"tracker_close_issue","tool_args":{"id":7},"tool_call_id":"call_tracker_close_issue","allowed_decisions":["approve","edit","reject"]}],"interrupt_type":"tool_approval"}},{"event_type":"run.paused","data":{"type":"tool_approval","interrupt_id":"interrupt-13eb66f1-3cb3-4d6d-a9a0-8c67a5ca2ec0","agent":"helper","tool_name":"tracker_close_issue","tool_args":{"id":7},"allowed_decisions":["approve","edit","reject"],"tool_approvals":[{"tool_name":"tracker_close_issue","tool_args":{"id":7},"tool_call_id":"call_tracker_close_issue","allowed_decisions":["approve","edit","reject"]}],"interrupt_type":"tool_approval","run_id":"run-54023b47cc94fa243e359a1f7a8c959b"}}]');
INSERT INTO "log" VALUES(1,13,NULL,1798950057639,0,'[{"type":"interrupt_shown"}]',NULL);
INSERT INTO "log" VALUES(2,1,'run-862c04a215b4611b6e8bc536a7d0fb31',1798950057647,0,'[{"type":"opened","header":{"owner":"operator","harnessId":"dynamic_agents","profileId":"default","pinnedVersion":1}},{"type":"accepted","request":{"caller":"operator","command":{"kind":"start","message":"Cut off","whenPaused":"wait"},"idempotency":{"key":"cut","fingerprint":"58a643c5298d777399a3a72e57fe8c5d198e797e42f3e0d5b264a213cbcf1371"}}}]',NULL);
INSERT INTO "log" VALUES(2,2,'run-862c04a215b4611b6e8bc536a7d0fb31',1798950057648,1,'[{"type":"started"}]','[{"event_type":"run.started","data":{"harness_id":"dynamic_agents","agent_version":1,"binding_id":"binding-b606083ecb0f3e6a6b627f288553d041bfadd9d3fc6e0993a025973991838013"}}]');
INSERT INTO "log" VALUES(2,3,'run-862c04a215b4611b6e8bc536a7d0fb31',1798950057654,2,NULL,'[{"event_type":"content.delta","data":{"text":"Half"}}]');
CREATE TABLE runs (run_id TEXT PRIMARY KEY, binding INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO "runs" VALUES('run-54023b47cc94fa243e359a1f7a8c959b',1);
INSERT INTO "runs" VALUES('run-862c04a215b4611b6e8bc536a7d0fb31',2);
INSERT INTO "runs" VALUES('run-b62eff24d70784dc1cc0f6b5b02ecc80',1);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO "settings" VALUES('secret','AF770FF95059BF642AF6734969A89DF7B50BE0E42E7924426DE8A1458ADF4F2B');
CREATE INDEX bindings_by_conversation ON bindings (scope, conversation_id, agent_id, epoch);
CREATE INDEX busy_bindings ON bindings (busy) WHERE busy = 1;
COMMIT;
PRAGMA user_version = 1;
