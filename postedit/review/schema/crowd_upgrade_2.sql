-- Turns the tables of format version 1 into those of crowd.sql.
ALTER TABLE people ADD COLUMN drafts_key TEXT NOT NULL DEFAULT '';
UPDATE people SET drafts_key = hex(randomblob(8));

CREATE TABLE languages (
  person TEXT NOT NULL REFERENCES people,
  language TEXT NOT NULL,
  PRIMARY KEY (person, language)
);

ALTER TABLE tasks ADD COLUMN held_until REAL NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN is_timed INTEGER NOT NULL DEFAULT 1;
-- In version 1, `started` is the page's last reload, so the time that an open task has taken is unknown.
UPDATE tasks SET held_until = started + 15 * 60, is_timed = 0 WHERE state = 'open';

CREATE TABLE rankings (
  id INTEGER PRIMARY KEY,
  sentence INTEGER NOT NULL REFERENCES sentences,
  expert TEXT NOT NULL,
  ranks TEXT NOT NULL,
  time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);
CREATE INDEX rankings_of_sentence ON rankings (sentence);
CREATE INDEX rankings_of_expert ON rankings (expert, sentence);

CREATE TABLE ranker (name TEXT PRIMARY KEY, reads_source INTEGER NOT NULL);
