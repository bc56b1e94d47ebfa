// The neighbours of the provider $id: for each relation, how many there are and the $limit heaviest.
MATCH (provider:Provider {name: $id})
CALL (provider) {
  MATCH (provider)-[:PROVIDES]->(neighbour:Service)
  RETURN 'provides' AS relation, neighbour, COUNT { (neighbour)<-[:USES]-() } AS weight
  UNION ALL
  MATCH (provider)-[:PROVIDES]->(:Service)<-[:USES]-(neighbour:System)
  RETURN 'used_by' AS relation, neighbour, count(*) AS weight
  UNION ALL
  MATCH (provider)-[:OWNS]->(neighbour:System)
  RETURN 'owns' AS relation, neighbour, COUNT { (neighbour)-[:USES]->() } AS weight
  UNION ALL
  MATCH (provider)-[:PROVIDES]->(:Service)-[:LABELED_WITH]->(neighbour:Category)
  RETURN 'categories' AS relation, neighbour, count(*) AS weight
}
WITH relation, neighbour, weight ORDER BY weight DESC, toLower(toStringOrNull(neighbour.name))
WITH relation, collect([neighbour, weight]) AS found
RETURN relation, size(found) AS total, [pair IN found[..$limit] | {
  id: toStringOrNull(coalesce(pair[0].id, pair[0].name)), name: toStringOrNull(coalesce(pair[0].name, pair[0].id)),
  status: toStringOrNull(pair[0].status), weight: pair[1]
}] AS nodes
