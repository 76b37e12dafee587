CREATE TABLE ratings (
  version INTEGER NOT NULL REFERENCES versions,
  worker TEXT NOT NULL,
  stars INTEGER NOT NULL,
  PRIMARY KEY (version, worker)
);

CREATE TABLE people (name TEXT PRIMARY KEY, role TEXT NOT NULL, token_sha256 TEXT UNIQUE);

CREATE TABLE tasks (
  id INTEGER PRIMARY KEY,
  sentence INTEGER NOT NULL REFERENCES sentences,
  worker TEXT NOT NULL,
  started REAL NOT NULL,
  state TEXT NOT NULL DEFAULT 'open',  -- open, done or skipped
  UNIQUE (sentence, worker)
);
CREATE INDEX tasks_of_worker ON tasks (worker, state);
