// How many services pass the filters, and the ids of one page of them. A null filter lets all pass; names are lower case.
CALL () {
  WITH $category AS category WHERE category IS NULL
  MATCH (service:Service)
  RETURN service
  UNION ALL
  // Starting from the category spares a look at every service.
  MATCH (label:Category) WHERE toLower(toStringOrNull(label.name)) = $category
  MATCH (label)<-[:LABELED_WITH]-(service:Service)
  RETURN DISTINCT service
}
WITH service
WHERE service.id IS :: STRING NOT NULL
  AND ($q IS NULL OR toLower(toStringOrNull(service.name)) CONTAINS $q OR toLower(service.id) CONTAINS $q)
  AND ($status IS NULL OR coalesce(service.status, 'active') = $status)
  AND ($source IS NULL OR toLower(toStringOrNull(service.source)) = $source)
  AND ($provider IS NULL
    OR EXISTS { (maker:Provider)-[:PROVIDES]->(service) WHERE toLower(toStringOrNull(maker.name)) = $provider })
WITH service
ORDER BY
  CASE $sort WHEN 'uses' THEN COUNT { (service)<-[:USES]-() } END DESC,
  CASE WHEN $sort <> 'id' THEN toLower(toStringOrNull(service.name)) END,
  service.id
WITH collect(service.id) AS ids
RETURN size(ids) AS total, ids[$offset..$offset + $limit] AS ids
