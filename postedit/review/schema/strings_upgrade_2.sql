-- Turns the tables of format version 1 into those of strings.sql.
ALTER TABLE sentences DROP COLUMN rounds;
ALTER TABLE sentences ADD COLUMN decision TEXT;
ALTER TABLE sentences ADD COLUMN basis INTEGER;
ALTER TABLE sentences ADD COLUMN vouched TEXT NOT NULL DEFAULT '';
ALTER TABLE sentences ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sentences ADD COLUMN faults TEXT NOT NULL DEFAULT '[]';
ALTER TABLE sentences ADD COLUMN project_faults TEXT NOT NULL DEFAULT '[]';
UPDATE sentences SET decision = iif(state = 'edited', 'edit', state), basis = current WHERE state != 'open';
UPDATE sentences SET state = 'conflict' WHERE state = 'edited' AND NOT listed;
-- Every start finds these anew.
UPDATE sentences SET findings = '[]', verdict = NULL, is_scored = 0;
CREATE INDEX edits ON sentences (state, priority DESC, id) WHERE decision = 'edit';

CREATE TABLE steps (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  sentence INTEGER NOT NULL REFERENCES sentences,
  decision TEXT NOT NULL,
  to_accept TEXT NOT NULL,
  to_withdraw TEXT NOT NULL,
  is_undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX steps_of_sentence ON steps (sentence);
-- In version 1, a string was correct exactly while the baseline had an entry for it under the rule "*".
WITH every_rule AS (SELECT '[{"rule": "*", "message": "", "is_note": false}]' AS faults)
INSERT INTO steps (id, sentence, decision, to_accept, to_withdraw)
SELECT d.id, d.sentence,
  json_object(
    'decision', iif(d.state = 'edited', 'edit', nullif(d.state, 'open')),
    'accepted', d.accepted, 'judged', d.judged, 'basis', s.current
  ),
  iif(d.state = 'correct', every_rule.faults, '[]'),
  iif(d.state = 'correct', '[]', every_rule.faults)
FROM decisions d JOIN sentences s ON s.id = d.sentence, every_rule;
DROP TABLE decisions;

CREATE TABLE earlier_links (token_sha256 TEXT PRIMARY KEY);
