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
  -- The editor's decision: open, edited, written or correct; the version judged, and the one accepted.
  state TEXT NOT NULL DEFAULT 'open',
  judged INTEGER,
  accepted INTEGER,
  -- What the checks and the tagger say of the current version.
  findings TEXT NOT NULL DEFAULT '[]',  -- JSON
  verdict TEXT,  -- JSON
  is_scored INTEGER NOT NULL DEFAULT 0,
  priority REAL NOT NULL DEFAULT 0,
  rounds INTEGER NOT NULL DEFAULT 0,  -- the tasks that were handed out for it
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

-- What each of the editor's decisions replaced, for undoing it.
CREATE TABLE decisions (
  id INTEGER PRIMARY KEY,
  sentence INTEGER NOT NULL REFERENCES sentences,
  state TEXT NOT NULL,
  judged INTEGER,
  accepted INTEGER,
  added INTEGER  -- the version that it made
);
