// The neighbours of the service $id: for each relation, how many there are and the $limit heaviest.
MATCH (service:Service {id: $id})
CALL (service) {
  MATCH (service)<-[:USES]-(neighbour:System)
  RETURN 'used_by' AS relation, neighbour, COUNT { (neighbour)-[:USES]->() } AS weight
  UNION ALL
  MATCH (service)<-[:USES]-(:System)-[:USES]->(neighbour:Service)
  RETURN 'used_with' AS relation, neighbour, count(*) AS weight
  UNION ALL
  MATCH (service)<-[:EXPOSES]-(neighbour:System)
  RETURN 'exposed_by' AS relation, neighbour, COUNT { (neighbour)-[:USES]->() } AS weight
  UNION ALL
  MATCH (service)-[:LABELED_WITH]->(neighbour:Category)
  RETURN 'categories' AS relation, neighbour, 1 AS weight
  UNION ALL
  MATCH (service)<-[:PROVIDES]-(neighbour:Provider)
  RETURN 'provider' AS relation, neighbour, 1 AS weight
}
WITH relation, neighbour, weight ORDER BY weight DESC, toLower(toStringOrNull(neighbour.name))
WITH relation, collect([neighbour, weight]) AS found
RETURN relation, size(found) AS total, [pair IN found[..$limit] | {
  id: toStringOrNull(coalesce(pair[0].id, pair[0].name)), name: toStringOrNull(coalesce(pair[0].name, pair[0].id)),
  status: toStringOrNull(pair[0].status), weight: pair[1]
}] AS nodes
