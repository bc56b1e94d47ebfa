// The systems most like one system by the providers of their services.
// The top PathSim along P6, System-Service-Provider-Service-System. Counts are added up at every hop.
// :param system => "candle-counter"
// :param limit => 10
MATCH (a:System {id: $system})-[:USES]->()<-[:PROVIDES]-(middle)
WITH a, middle, count(*) AS x
WITH a, sum(x * x) AS own, collect([middle, x]) AS halves
UNWIND halves AS half
WITH a, own, half[0] AS middle, half[1] AS x
MATCH (middle)-[:PROVIDES]->(service)
WITH a, own, service, sum(x) AS x
MATCH (service)<-[:USES]-(b)
WHERE b <> a
WITH own, b, sum(x) AS paths
MATCH (b)-[:USES]->()<-[:PROVIDES]-(middle)
WITH own, b, paths, middle, count(*) AS y
WITH own, b, paths, sum(y * y) AS theirs
WITH b, paths, 2.0 * paths / (own + theirs) AS score
ORDER BY score DESC, b.id LIMIT $limit
RETURN b.id AS id, b.name AS name, score, paths
