// The services whose descriptions hold these words, by the full-text index.
// Retired services are left out.
// Needs `apiloom train`.
// :param text => "send text messages"
// :param limit => 10
// Everything but letters and digits is dropped, so that nothing is read as Lucene syntax.
WITH reduce(letters = '', c IN split(toLower($text), '') |
  letters + CASE WHEN c =~ '[\\p{L}\\p{M}\\p{N}]' THEN c ELSE ' ' END) AS letters
WITH reduce(words = '', word IN [word IN split(letters, ' ') WHERE word <> ''][..200] | words + word + ' ') AS words
WHERE words <> ''
CALL db.index.fulltext.queryNodes('content_text', words) YIELD node, score
MATCH (node)<-[:DESCRIBED_BY]-(service:Service)
WHERE coalesce(service.status, '') <> 'retired'
RETURN service.id AS id, service.name AS name, score
LIMIT $limit
