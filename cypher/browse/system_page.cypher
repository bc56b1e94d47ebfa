// How many systems pass the filters, and the ids of one page of them. A null filter lets all pass; names are lower case.
MATCH (system:System)
WHERE system.id IS :: STRING NOT NULL
  AND ($q IS NULL OR toLower(toStringOrNull(system.name)) CONTAINS $q OR toLower(system.id) CONTAINS $q)
  AND ($source IS NULL OR toLower(toStringOrNull(system.source)) = $source)
  AND ($service IS NULL OR EXISTS { (system)-[:USES]->(used:Service) WHERE used.id = $service })
  AND ($category IS NULL
    OR EXISTS { (system)-[:LABELED_WITH]->(label:Category) WHERE toLower(toStringOrNull(label.name)) = $category })
  AND ($owner IS NULL
    OR EXISTS { (owner:Provider)-[:OWNS]->(system) WHERE toLower(toStringOrNull(owner.name)) = $owner })
WITH system
ORDER BY
  CASE $sort WHEN 'created' THEN coalesce(toStringOrNull(system.created), '') END DESC,
  CASE WHEN $sort <> 'id' THEN toLower(toStringOrNull(system.name)) END,
  system.id
WITH collect(system.id) AS ids
RETURN size(ids) AS total, ids[$offset..$offset + $limit] AS ids
