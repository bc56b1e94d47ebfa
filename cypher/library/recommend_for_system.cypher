// Further services for a stored system, by iSRec.
// A service's score is the summed similarity of the nearest systems that use it. Retired services are left out.
// Needs `apiloom train`.
// :param system => "candle-counter"
// :param limit => 10
MATCH (system:System {id: $system})
MATCH (system)-[similar:SIMILAR_TO]->(other)-[:USES]->(service:Service)
WHERE coalesce(service.status, '') <> 'retired' AND NOT EXISTS { (system)-[:USES]->(service) }
WITH service, similar, other ORDER BY similar.score DESC, other.id
RETURN service.id AS id, service.name AS name, sum(similar.score) AS score, collect(other.name) AS used_by
ORDER BY score DESC, id LIMIT $limit
