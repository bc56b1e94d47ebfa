// The neighbours of the system $id: for each relation, how many there are and the $limit heaviest.
MATCH (system:System {id: $id})
CALL (system) {
  MATCH (system)-[:USES]->(neighbour:Service)
  RETURN 'uses' AS relation, neighbour, COUNT { (neighbour)<-[:USES]-() } AS weight
  UNION ALL
  MATCH (system)-[:USES]->(:Service)<-[:USES]-(neighbour:System)
  RETURN 'shares_services' AS relation, neighbour, count(*) AS weight
  UNION ALL
  MATCH (system)-[:EXPOSES]->(neighbour:Service)
  RETURN 'exposes' AS relation, neighbour, COUNT { (neighbour)<-[:USES]-() } AS weight
  UNION ALL
  MATCH (system)-[:LABELED_WITH]->(neighbour:Category)
  RETURN 'categories' AS relation, neighbour, 1 AS weight
  UNION ALL
  MATCH (system)<-[:OWNS]-(neighbour:Provider)
  RETURN 'owner' AS relation, neighbour, 1 AS weight
}
WITH relation, neighbour, weight ORDER BY weight DESC, toLower(toStringOrNull(neighbour.name))
WITH relation, collect([neighbour, weight]) AS found
RETURN relation, size(found) AS total, [pair IN found[..$limit] | {
  id: toStringOrNull(coalesce(pair[0].id, pair[0].name)), name: toStringOrNull(coalesce(pair[0].name, pair[0].id)),
  status: toStringOrNull(pair[0].status), weight: pair[1]
}] AS nodes
