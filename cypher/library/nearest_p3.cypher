// The systems most like one system by their services.
// The top PathSim along P3, System-Service-System.
// :param system => "candle-counter"
// :param limit => 10
MATCH (a:System {id: $system})
WITH a, COUNT { (a)-[:USES]->() } AS own
MATCH (a)-[:USES]->()<-[:USES]-(b:System)
WITH b, own, count(*) AS paths
WITH b, paths, 2.0 * paths / (own + COUNT { (b)-[:USES]->() }) AS score
ORDER BY score DESC, b.id LIMIT $limit
RETURN b.id AS id, b.name AS name, score, paths
