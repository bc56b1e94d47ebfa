// The services nearest to a phrase in bi-SWTM's topic space.
// A phrase's topics are the mean of its words'. Unknown words are dropped, and retired services are left out.
// Needs `apiloom train`.
// :param text => "send text messages"
// :param limit => 10
WITH reduce(letters = '', c IN split($text, '') | letters + CASE WHEN c =~ '[\\p{L}\\p{M}\\p{N}]' THEN c ELSE ' ' END) AS letters
UNWIND [token IN split(letters, ' ') WHERE token <> ''] AS token
CALL (token) {
  CALL db.index.fulltext.queryNodes('word_forms', '"' + token + '"') YIELD node
  RETURN node {.topics, .weight} AS word LIMIT 1
}
WITH collect(word) AS words
WHERE size(words) > 0
// Topic vectors hold square roots, so they are squared before they are added.
WITH [k IN range(0, size(words[0].topics) - 1) |
  sqrt(reduce(sum = 0.0, word IN words | sum + word.weight * word.topics[k] ^ 2))] AS topics
// The index holds systems too and takes no filter, so it is asked for more until enough services are found.
UNWIND [100 + 4 * $limit, 2000 + 4 * $limit, 50000] AS wanted
CALL (topics, wanted) {
  CALL db.index.vector.queryNodes('content_topics', wanted, topics) YIELD node, score
  MATCH (node)<-[:DESCRIBED_BY]-(service:Service)
  WHERE coalesce(service.status, '') <> 'retired'
  WITH service, score ORDER BY score DESC, service.id LIMIT $limit
  RETURN collect({id: service.id, name: service.name, cosine: 2 * score - 1}) AS found
}
WITH found WHERE size(found) = $limit OR wanted = 50000
WITH found LIMIT 1
UNWIND found AS hit
RETURN hit.id AS id, hit.name AS name, hit.cosine AS score
