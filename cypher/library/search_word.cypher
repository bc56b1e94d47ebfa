// The services nearest to one word in bi-SWTM's topic space.
// The word may be in any form that a description has. Retired services are left out.
// Needs `apiloom train`.
// :param word => "payments"
// :param limit => 10
CALL db.index.fulltext.queryNodes('word_forms', '"' + replace(replace($word, '\\', ' '), '"', ' ') + '"')
YIELD node AS word
WITH word.topics AS topics LIMIT 1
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
