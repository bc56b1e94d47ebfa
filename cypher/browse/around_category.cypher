// The neighbours of the category $id: for each relation, how many there are and the $limit heaviest.
MATCH (category:Category {name: $id})
CALL (category) {
  MATCH (category)<-[:LABELED_WITH]-(neighbour:Service)
  RETURN 'services' AS relation, neighbour, COUNT { (neighbour)<-[:USES]-() } AS weight
  UNION ALL
  MATCH (category)<-[:LABELED_WITH]-(neighbour:System)
  RETURN 'systems' AS relation, neighbour, COUNT { (neighbour)-[:USES]->() } AS weight
  UNION ALL
  MATCH (category)<-[:LABELED_WITH]-(:Service)<-[:PROVIDES]-(neighbour:Provider)
  RETURN 'providers' AS relation, neighbour, count(*) AS weight
  UNION ALL
  MATCH (category)<-[:LABELED_WITH]-()-[:LABELED_WITH]->(neighbour:Category)
  RETURN 'categories' AS relation, neighbour, count(*) AS weight
}
WITH relation, neighbour, weight ORDER BY weight DESC, toLower(toStringOrNull(neighbour.name))
WITH relation, collect([neighbour, weight]) AS found
RETURN relation, size(found) AS total, [pair IN found[..$limit] | {
  id: toStringOrNull(coalesce(pair[0].id, pair[0].name)), name: toStringOrNull(coalesce(pair[0].name, pair[0].id)),
  status: toStringOrNull(pair[0].status), weight: pair[1]
}] AS nodes
