// How many systems pass the filters, and the ids of one page of them. A null filter lets all pass; names are lower case.
CALL () {
  WITH $category AS category WHERE category IS NULL
  MATCH (system:System)
  RETURN system
  UNION ALL
  // Starting from the category spares a look at every system.
  MATCH (label:Category) WHERE toLower(toStringOrNull(label.name)) = $category
  MATCH (label)<-[:LABELED_WITH]-(system:System)
  RETURN DISTINCT system
}
WITH system
WHERE system.id IS :: STRING NOT NULL
  AND ($q IS NULL OR toLower(toStringOrNull(system.name)) CONTAINS $q OR toLower(system.id) CONTAINS $q)
  AND ($source IS NULL OR toLower(toStringOrNull(system.source)) = $source)
  AND ($service IS NULL OR EXISTS { (system)-[:USES]->(used:Service) WHERE used.id = $service })
  AND ($owner IS NULL
    OR EXISTS { (owner:Provider)-[:OWNS]->(system) WHERE toLower(toStringOrNull(owner.name)) = $owner })
WITH system
ORDER BY
  CASE $sort WHEN 'created' THEN coalesce(toStringOrNull(system.created), '') END DESC,
  CASE WHEN $sort <> 'id' THEN toLower(toStringOrNull(system.name)) END,
  system.id
WITH collect(system.id) AS ids
RETURN size(ids) AS total, ids[$offset..$offset + $limit] AS ids
