-- What the tagger's trainer and `postedit import` read.
CREATE VIEW corpus AS
SELECT s.id AS id, s.source, judged.text AS translation, accepted.text AS post_edit, s.file, s.unit
FROM sentences s
JOIN versions judged ON judged.id = coalesce(s.judged, s.current)
LEFT JOIN versions accepted ON accepted.id = s.accepted
WHERE trim(judged.text) != ''
ORDER BY s.id;
