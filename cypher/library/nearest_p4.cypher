// The systems most like one system by the categories of their services.
// The top PathSim along P4, System-Service-Category-Service-System. Counts are added up at every hop.
// :param system => "candle-counter"
// :param limit => 10
MATCH (a:System {id: $system})-[:USES]->()-[:LABELED_WITH]->(middle)
WITH a, middle, count(*) AS x
WITH a, sum(x * x) AS own, collect([middle, x]) AS halves
CALL (a, own, halves) {
  UNWIND halves AS half
  WITH half[0] AS middle, half[1] AS x
  MATCH (middle)<-[:LABELED_WITH]-(service:Service)
  WITH service, sum(x) AS x
  MATCH (service)<-[:USES]-(b)
  WITH b, sum(x) AS paths
  WHERE b <> a
  // By Cauchy-Schwarz, b has at least paths² / own paths to itself, which caps its score.
  WITH b, paths, 2.0 * paths / (own + 1.0 * paths * paths / own) AS cap
  ORDER BY cap DESC
  RETURN collect({b: b, paths: paths, cap: cap}) AS others
}
// The likeliest few set a bar. Only systems whose cap reaches it need their own paths counted.
CALL (own, others) {
  UNWIND others[..10 * $limit] AS other
  WITH other.b AS b, other.paths AS paths
  MATCH (b)-[:USES]->()-[:LABELED_WITH]->(middle)
  WITH b, paths, middle, count(*) AS y
  WITH b, paths, sum(y * y) AS theirs
  WITH 2.0 * paths / (own + theirs) AS score ORDER BY score DESC LIMIT $limit
  RETURN min(score) - 1e-9 AS bar
}
UNWIND [other IN others WHERE other.cap >= bar] AS other
WITH own, other.b AS b, other.paths AS paths
MATCH (b)-[:USES]->()-[:LABELED_WITH]->(middle)
WITH own, b, paths, middle, count(*) AS y
WITH own, b, paths, sum(y * y) AS theirs
WITH b, paths, 2.0 * paths / (own + theirs) AS score
ORDER BY score DESC, b.id LIMIT $limit
RETURN b.id AS id, b.name AS name, score, paths
