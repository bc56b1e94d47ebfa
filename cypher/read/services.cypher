// Service records: all when $keys is null; else those of $source, and those with an id, name or alias among $keys.
MATCH (service:Service)
WHERE service.id IS :: STRING NOT NULL
  AND ($keys IS NULL OR service.source = $source OR toLower(service.id) IN $keys
    OR toLower(toStringOrNull(service.name)) IN $keys
    OR any(alias IN service.aliases WHERE toLower(toStringOrNull(alias)) IN $keys))
RETURN service {
  .id, .name, .url, .source, .extra, .status, .version, .aliases, .operations, .placeholder,
  description: head([(service)-[:DESCRIBED_BY]->(content:Content) | content.text]),
  categories: [(service)-[label:LABELED_WITH]->(category:Category) | [label.position, category.name]],
  provider: head([(provider:Provider)-[:PROVIDES]->(service) | provider.name])
} AS record
