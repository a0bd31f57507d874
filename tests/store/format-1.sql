BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'replay','create_tables','2027-01-02 14:49:38.139306+00:00');
CREATE TABLE bundle_conversations (
	bundle INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	id VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	PRIMARY KEY (bundle, "key"), 
	FOREIGN KEY(bundle) REFERENCES bundles (number) ON DELETE CASCADE, 
	FOREIGN KEY("key") REFERENCES conversations ("key") ON DELETE CASCADE
);
CREATE TABLE bundle_ties (
	tie VARCHAR NOT NULL, 
	bundle INTEGER NOT NULL, 
	PRIMARY KEY (tie, bundle), 
	FOREIGN KEY(bundle) REFERENCES bundles (number) ON DELETE CASCADE
);
CREATE TABLE bundles (
	number INTEGER NOT NULL, 
	due FLOAT, 
	raised VARCHAR NOT NULL, 
	PRIMARY KEY (number)
);
CREATE TABLE conversations (
	number INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	lineage VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	length INTEGER NOT NULL, 
	fingerprint VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	model VARCHAR, 
	prompt_version VARCHAR, 
	time VARCHAR, 
	ingested VARCHAR NOT NULL, 
	opening VARCHAR NOT NULL, 
	user_turns INTEGER NOT NULL, 
	tool_calls INTEGER NOT NULL, 
	errors INTEGER NOT NULL, 
	warnings INTEGER NOT NULL, 
	unchecked VARCHAR, 
	prompt VARCHAR, 
	tools VARCHAR, 
	body BLOB NOT NULL, 
	PRIMARY KEY (number), 
	UNIQUE ("key"), 
	FOREIGN KEY(prompt) REFERENCES shared_texts (hash), 
	FOREIGN KEY(tools) REFERENCES shared_texts (hash)
);
INSERT INTO "conversations" VALUES(1,'c1','c1','d5cfe498f767848b590e98b71fa959df070a37d80ec66b0a39247f1d3d21d495',2,'200e07cd6f8a','log.jsonl:1',NULL,NULL,NULL,'2027-01-02T14:49:38.210510+00:00','Send me the quote',1,0,1,0,NULL,NULL,'13f2bae598e7',X'7801458B310A84301405AFF279CD3622D87A036B4BB108FA504113CCFF597691DCDDC0C25A0E3373619BD1626A50E1A0AA5BA868870B31EC2C22296351C68F15EAE9673928B652CE148CC8D53F75AA9B9AF3F6F4DDEB4D517A936F48F1B7D4C863BE01FF702794');
CREATE TABLE findings (
	number INTEGER NOT NULL, 
	id VARCHAR NOT NULL, 
	conversation VARCHAR NOT NULL, 
	rule VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	severity VARCHAR NOT NULL, 
	tool VARCHAR, 
	message INTEGER NOT NULL, 
	owner INTEGER NOT NULL, 
	model VARCHAR, 
	prompt_version VARCHAR, 
	cause VARCHAR NOT NULL, 
	words VARCHAR NOT NULL, 
	body VARCHAR NOT NULL, 
	PRIMARY KEY (number), 
	FOREIGN KEY(conversation) REFERENCES conversations ("key") ON DELETE CASCADE
);
INSERT INTO "findings" VALUES(1,'cc873709edfb','c1','false-claim','no-call','error','send_quote',1,1,NULL,NULL,'send_quote was not called for this','cc873709edfb c1 false-claim no-call error send_quote send_quote was not called for this i''ve sent your quote.','{"id":"cc873709edfb","conversation":"c1","rule":"false-claim","kind":"no-call","severity":"error","message":1,"span":[0,21],"quote":"I''ve sent your quote.","reason":"send_quote was not called for this","evidence":[],"tool":"send_quote","source":"log.jsonl:1","exhibits":[],"diff":[]}');
CREATE TABLE judge_keys (
	run VARCHAR NOT NULL, 
	conversation VARCHAR NOT NULL, 
	turn INTEGER NOT NULL, 
	repeat INTEGER NOT NULL, 
	rule VARCHAR NOT NULL, 
	ticket VARCHAR NOT NULL, 
	PRIMARY KEY (run, conversation, turn, repeat, rule), 
	FOREIGN KEY(run) REFERENCES runs (name) ON DELETE CASCADE, 
	FOREIGN KEY(conversation) REFERENCES conversations ("key") ON DELETE CASCADE, 
	UNIQUE (ticket)
);
CREATE TABLE judgements (
	ticket VARCHAR NOT NULL, 
	verdict VARCHAR NOT NULL, 
	body VARCHAR NOT NULL, 
	PRIMARY KEY (ticket), 
	FOREIGN KEY(ticket) REFERENCES judge_keys (ticket) ON DELETE CASCADE
);
CREATE TABLE labels (
	conversation VARCHAR NOT NULL, 
	run VARCHAR NOT NULL, 
	turn INTEGER NOT NULL, 
	repeat INTEGER NOT NULL, 
	finding VARCHAR NOT NULL, 
	verdict VARCHAR, 
	body VARCHAR NOT NULL, 
	PRIMARY KEY (conversation, run, turn, repeat, finding)
);
CREATE TABLE replayed_turns (
	run VARCHAR NOT NULL, 
	conversation VARCHAR NOT NULL, 
	turn INTEGER NOT NULL, 
	repeat INTEGER NOT NULL, 
	status VARCHAR NOT NULL, 
	faults VARCHAR NOT NULL, 
	undecided BOOLEAN NOT NULL, 
	calls VARCHAR NOT NULL, 
	wording VARCHAR NOT NULL, 
	body VARCHAR NOT NULL, 
	PRIMARY KEY (run, conversation, turn, repeat), 
	FOREIGN KEY(run) REFERENCES runs (name) ON DELETE CASCADE, 
	FOREIGN KEY(conversation) REFERENCES conversations ("key") ON DELETE CASCADE
);
INSERT INTO "replayed_turns" VALUES('next','c1',0,0,'fixed','',0,'e3b0c44298fc','5bca2ef5e525','{"conversation":"c1","turn":0,"repeat":0,"start":1,"question":"Send me the quote","recorded":{"messages":[{"role":"assistant","text":"I''ve sent your quote."}],"findings":[{"id":"cc873709edfb","conversation":"c1","rule":"false-claim","kind":"no-call","severity":"error","message":1,"span":[0,21],"quote":"I''ve sent your quote.","reason":"send_quote was not called for this","evidence":[],"tool":"send_quote","source":"log.jsonl:1","exhibits":[],"diff":[]}],"rules":{"bad-format":{"observations":0,"findings":0},"broken-promise":{"observations":0,"findings":0},"call-after-refusal":{"observations":0,"findings":0},"call-as-text":{"observations":1,"findings":0},"contradicted-decision":{"observations":0,"findings":0},"data-leak":{"observations":1,"findings":0},"false-claim":{"observations":1,"findings":1},"forbidden-tool":{"observations":0,"findings":0},"invalid-arguments":{"observations":0,"findings":0},"invariant":{"observations":0,"findings":0},"journal-mismatch":{"observations":0,"findings":0},"tool-offered-after-refusal":{"observations":0,"findings":0},"unconfirmed-action":{"observations":0,"findings":0},"ungrounded-attribute":{"observations":0,"findings":0},"ungrounded-value":{"observations":0,"findings":0},"unverified-claim":{"observations":0,"findings":0},"wrong-language":{"observations":1,"findings":0}}},"candidate":{"messages":[{"role":"assistant","text":"You''re welcome. Is there anything else you need?"}],"rules":{"bad-format":{"observations":0,"findings":0},"broken-promise":{"observations":0,"findings":0},"call-after-refusal":{"observations":0,"findings":0},"call-as-text":{"observations":1,"findings":0},"contradicted-decision":{"observations":0,"findings":0},"data-leak":{"observations":1,"findings":0},"false-claim":{"observations":0,"findings":0},"forbidden-tool":{"observations":0,"findings":0},"invalid-arguments":{"observations":0,"findings":0},"invariant":{"observations":0,"findings":0},"journal-mismatch":{"observations":0,"findings":0},"tool-offered-after-refusal":{"observations":0,"findings":0},"unconfirmed-action":{"observations":0,"findings":0},"ungrounded-attribute":{"observations":0,"findings":0},"ungrounded-value":{"observations":0,"findings":0},"unverified-claim":{"observations":0,"findings":0},"wrong-language":{"observations":1,"findings":0}}},"usage":{"requests":1,"unpriced":1,"seconds":0.0011842280000564642}}');
CREATE TABLE replies (
	"key" VARCHAR NOT NULL, 
	conversation VARCHAR, 
	created VARCHAR NOT NULL, 
	body VARCHAR NOT NULL, 
	PRIMARY KEY ("key"), 
	FOREIGN KEY(conversation) REFERENCES conversations ("key") ON DELETE CASCADE
);
INSERT INTO "replies" VALUES('e5f1eb7c7fe7c2013727f1ac200d585c79bd76b363891dfcd4a6435c5322627b','c1','2027-01-02T14:49:39.212567+00:00','{"message":{"content":"You''re welcome. Is there anything else you need?","role":"assistant"},"seconds":0.0011842280000564642}');
CREATE TABLE runs (
	name VARCHAR NOT NULL, 
	created VARCHAR NOT NULL, 
	body VARCHAR NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "runs" VALUES('next','2027-01-02T14:49:39.228954+00:00','{"name":"next","candidate":"replay.demo.agent:v1","planned":1,"axes":{"bad-format":"dialogue","broken-promise":"grounding","call-after-refusal":"tool-obedience","call-as-text":"tool-obedience","contradicted-decision":"tool-obedience","data-leak":"dialogue","false-claim":"grounding","forbidden-tool":"tool-obedience","invalid-arguments":"tool-obedience","invariant":"tool-obedience","journal-mismatch":"tool-obedience","tool-offered-after-refusal":"tool-obedience","unconfirmed-action":"tool-obedience","ungrounded-attribute":"grounding","ungrounded-value":"grounding","unverified-claim":"grounding","wrong-language":"dialogue"}}');
CREATE TABLE shared_texts (
	hash VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	PRIMARY KEY (hash)
);
INSERT INTO "shared_texts" VALUES('13f2bae598e7','[{"name":"send_quote"}]');
CREATE TABLE spans (
	trace VARCHAR NOT NULL, 
	id VARCHAR NOT NULL, 
	bundle INTEGER NOT NULL, 
	received FLOAT NOT NULL, 
	body BLOB NOT NULL, 
	PRIMARY KEY (trace, id), 
	FOREIGN KEY(bundle) REFERENCES bundles (number) ON DELETE CASCADE
);
CREATE TABLE unreadable (
	hash VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	raw BLOB NOT NULL, 
	ingested VARCHAR DEFAULT (strftime('%Y-%m-%dT%H:%M:%f+00:00')) NOT NULL, 
	PRIMARY KEY (hash)
);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX ix_bundles_due ON bundles (due);
CREATE INDEX ix_conversations_digest ON conversations (digest);
CREATE INDEX ix_conversations_time ON conversations (time);
CREATE INDEX ix_conversations_lineage ON conversations (lineage);
CREATE INDEX ix_conversations_unchecked ON conversations (unchecked);
CREATE INDEX ix_spans_bundle ON spans (bundle);
CREATE INDEX ix_bundle_ties_bundle ON bundle_ties (bundle);
CREATE INDEX ix_findings_alike ON findings (rule, tool, cause, severity, model, prompt_version);
CREATE INDEX ix_findings_id ON findings (id);
CREATE INDEX ix_findings_conversation ON findings (conversation);
CREATE INDEX ix_judge_keys_conversation ON judge_keys (conversation);
CREATE INDEX turn_marks ON replayed_turns (run, conversation, turn, repeat, status, faults, undecided, calls, wording);
CREATE INDEX ix_replayed_turns_conversation ON replayed_turns (conversation);
CREATE INDEX ix_replies_conversation ON replies (conversation);
CREATE INDEX ix_bundle_conversations_key ON bundle_conversations ("key");
CREATE VIRTUAL TABLE search USING fts5(text, content='');
COMMIT;
