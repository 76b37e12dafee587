-- A string of a localisation file, a row of a table, or a sentence of TRAILS.
CREATE TABLE sentences (
  id INTEGER PRIMARY KEY,
  file TEXT NOT NULL,  -- relative to the store's folder
  unit TEXT NOT NULL,  -- its id in that file
  source TEXT NOT NULL,
  repeat INTEGER NOT NULL,  -- how many strings before it in the file have the same id and source
  language TEXT NOT NULL,
  details TEXT NOT NULL,  -- JSON
  listed INTEGER NOT NULL DEFAULT 1,  -- whether today's PATHs hold it
  current INTEGER,  -- the version that the file holds
  -- What the editor decided: see Decision in strings.py. `revision` counts the decisions.
  decision TEXT,
  accepted INTEGER,
  judged INTEGER,
  basis INTEGER,
  vouched TEXT NOT NULL DEFAULT '',
  revision INTEGER NOT NULL DEFAULT 0,
  -- JSON: what the rules of its file, those of the whole project and the tagger say of the current version.
  faults TEXT NOT NULL DEFAULT '[]',
  project_faults TEXT NOT NULL DEFAULT '[]',
  verdict TEXT,
  is_scored INTEGER NOT NULL DEFAULT 0,
  -- These three are derived from the columns above and the baseline.
  state TEXT NOT NULL DEFAULT 'open',  -- open, edited, conflict, written or correct
  findings TEXT NOT NULL DEFAULT '[]',  -- JSON: those that are not accepted
  priority REAL NOT NULL DEFAULT 0,
  -- `changes` counts what the ranker must see, and `ranked` is its value when the ranker last did.
  changes INTEGER NOT NULL DEFAULT 0,
  ranked INTEGER NOT NULL DEFAULT 0,
  confidence REAL NOT NULL DEFAULT 1,
  UNIQUE (file, unit, source, repeat)
);
CREATE INDEX queue ON sentences (state, priority DESC, id) WHERE listed;
CREATE INDEX queue_of_file ON sentences (file, state, priority DESC, id) WHERE listed;
CREATE INDEX queue_of_language ON sentences (language, state, priority DESC, id) WHERE listed;
CREATE INDEX queue_of_findings ON sentences (state, priority DESC, id) WHERE listed AND findings != '[]';
CREATE INDEX edits ON sentences (state, priority DESC, id) WHERE decision = 'edit';
CREATE INDEX to_score ON sentences (priority DESC, id) WHERE listed AND NOT is_scored;
CREATE INDEX to_rank ON sentences (id) WHERE listed AND changes > ranked;
CREATE INDEX contested ON sentences (confidence, id) WHERE listed AND changes > 0;

CREATE TABLE versions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  sentence INTEGER NOT NULL REFERENCES sentences,
  parent INTEGER REFERENCES versions,
  text TEXT NOT NULL,
  worker TEXT NOT NULL,
  origin TEXT NOT NULL,  -- file, table, worker or editor
  seconds REAL,
  time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  rank REAL,  -- the expert's
  imported_rating REAL,
  predicted_rank INTEGER,
  predicted_score REAL
);
CREATE INDEX versions_of_sentence ON versions (sentence);

-- The editor's steps. Each has, as JSON, the decision and the changes to the baseline that would reverse it.
CREATE TABLE steps (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  sentence INTEGER NOT NULL REFERENCES sentences,
  decision TEXT NOT NULL,
  to_accept TEXT NOT NULL,
  to_withdraw TEXT NOT NULL,
  is_undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX steps_of_sentence ON steps (sentence);

-- The editor's links of earlier starts, so that a page which is still open goes on working.
CREATE TABLE earlier_links (token_sha256 TEXT PRIMARY KEY);
