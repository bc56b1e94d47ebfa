// The systems most like one system by their categories.
// The top PathSim along P1, System-Category-System.
// :param system => "candle-counter"
// :param limit => 10
MATCH (a:System {id: $system})
WITH a, COUNT { (a)-[:LABELED_WITH]->() } AS own
MATCH (a)-[:LABELED_WITH]->()<-[:LABELED_WITH]-(b:System)
WITH b, own, count(*) AS paths
WITH b, paths, 2.0 * paths / (own + COUNT { (b)-[:LABELED_WITH]->() }) AS score
ORDER BY score DESC, b.id LIMIT $limit
RETURN b.id AS id, b.name AS name, score, paths
