// The id of a service or system, from words of its name or alias.
// Needs `apiloom train`.
// :param name => "google"
// :param limit => 10
// Everything but letters and digits is dropped, so that nothing is read as Lucene syntax.
WITH reduce(letters = '', c IN split(toLower($name), '') |
  letters + CASE WHEN c =~ '[\\p{L}\\p{M}\\p{N}]' THEN c ELSE ' ' END) AS letters
WITH reduce(words = '', word IN [word IN split(letters, ' ') WHERE word <> ''][..200] | words + word + ' ') AS words
WHERE words <> ''
CALL db.index.fulltext.queryNodes('record_names', words, {limit: $limit}) YIELD node, score
RETURN CASE WHEN node:Service THEN 'service' ELSE 'system' END AS kind, node.id AS id, node.name AS name, score
