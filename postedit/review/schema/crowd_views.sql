-- What the ranker's trainer and `postedit rank` read.
CREATE VIEW trails AS
SELECT s.id AS sentence_id, s.source, v.text, v.id AS translation_id, v.parent AS parent_id,
  v.worker, v.origin, v.seconds,
  coalesce((SELECT avg(stars) FROM ratings WHERE version = v.id), v.imported_rating) AS peer_rating,
  v.rank, s.file AS document_id, s.unit, iif(v.id = s.current, 'true', 'false') AS is_current,
  v.time AS submitted
FROM sentences s JOIN versions v ON v.sentence = s.id
ORDER BY s.id, v.id;
