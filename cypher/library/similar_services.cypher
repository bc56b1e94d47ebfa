// The services whose descriptions are nearest to one service's.
// By sentence vectors, or by topics where training had none. Retired services are left out.
// Needs `apiloom train`.
// :param service => "stripe"
// :param limit => 10
MATCH (given:Service {id: $service})-[:DESCRIBED_BY]->(content:Content)
WITH given, coalesce(content.embedding, content.topics) AS vector,
  CASE WHEN content.embedding IS NULL THEN 'content_topics' ELSE 'content_embedding' END AS name
WHERE vector IS NOT NULL
// The index holds systems too and takes no filter, so it is asked for more until enough services are found.
UNWIND [100 + 4 * $limit, 2000 + 4 * $limit, 50000] AS wanted
CALL (given, name, vector, wanted) {
  CALL db.index.vector.queryNodes(name, wanted, vector) YIELD node, score
  MATCH (node)<-[:DESCRIBED_BY]-(service:Service)
  WHERE coalesce(service.status, '') <> 'retired' AND service <> given
  WITH service, score ORDER BY score DESC, service.id LIMIT $limit
  RETURN collect({id: service.id, name: service.name, cosine: 2 * score - 1}) AS found
}
WITH found WHERE size(found) = $limit OR wanted = 50000
WITH found LIMIT 1
UNWIND found AS hit
RETURN hit.id AS id, hit.name AS name, hit.cosine AS score
