-- What the tagger's trainer and `postedit import` read.
CREATE VIEW corpus AS
SELECT s.id AS id, s.source, judged.text AS translation, accepted.text AS post_edit, s.file, s.unit
FROM sentences s
JOIN versions judged ON judged.id = coalesce(s.judged, s.current)
-- An edit that was made for another source is no label, and nor is a verdict that the baseline has lost.
LEFT JOIN versions accepted ON accepted.id = s.accepted AND accepted.sentence = s.id
  AND NOT (s.decision IS 'correct' AND s.state = 'open' AND s.judged = s.current)
WHERE trim(judged.text) != ''
ORDER BY s.id;
