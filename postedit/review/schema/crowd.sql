CREATE TABLE people (
  name TEXT PRIMARY KEY,
  role TEXT NOT NULL,
  token_sha256 TEXT UNIQUE,  -- NULL once the link is withdrawn
  -- A browser keeps the person's drafts under this name, which outlasts a link.
  drafts_key TEXT NOT NULL DEFAULT ''
);

-- A person who has no row here gets every language.
CREATE TABLE languages (
  person TEXT NOT NULL REFERENCES people,
  language TEXT NOT NULL,
  PRIMARY KEY (person, language)
);

CREATE TABLE tasks (
  id INTEGER PRIMARY KEY,
  sentence INTEGER NOT NULL REFERENCES sentences,
  worker TEXT NOT NULL,
  started REAL NOT NULL,
  state TEXT NOT NULL DEFAULT 'open',  -- open, done or skipped
  held_until REAL NOT NULL DEFAULT 0,
  is_timed INTEGER NOT NULL DEFAULT 1,  -- whether the worker has held it ever since it was started
  UNIQUE (sentence, worker)
);
CREATE INDEX tasks_of_worker ON tasks (worker, state);

CREATE TABLE ratings (
  version INTEGER NOT NULL REFERENCES versions,
  worker TEXT NOT NULL,
  stars INTEGER NOT NULL,
  PRIMARY KEY (version, worker)
);

-- Every ranking that an expert has saved. A sentence's latest one also stands in versions.rank.
CREATE TABLE rankings (
  id INTEGER PRIMARY KEY,
  sentence INTEGER NOT NULL REFERENCES sentences,
  expert TEXT NOT NULL,  -- empty if unknown
  ranks TEXT NOT NULL,  -- JSON: each version's rank
  time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);
CREATE INDEX rankings_of_sentence ON rankings (sentence);
CREATE INDEX rankings_of_expert ON rankings (expert, sentence);

-- The ranker whose predictions the versions hold, if they hold any.
CREATE TABLE ranker (name TEXT PRIMARY KEY, reads_source INTEGER NOT NULL);
