// System records: all when $keys is null; else those of $source, and those with an id or name among $keys.
MATCH (system:System)
WHERE system.id IS :: STRING NOT NULL
  AND ($keys IS NULL OR system.source = $source OR toLower(system.id) IN $keys
    OR toLower(toStringOrNull(system.name)) IN $keys)
RETURN system {
  .id, .name, .url, .source, .extra, created: toStringOrNull(system.created),
  description: head([(system)-[:DESCRIBED_BY]->(content:Content) | content.text]),
  categories: [(system)-[label:LABELED_WITH]->(category:Category) | [label.position, category.name]],
  services: [(system)-[:USES]->(service:Service) | service.id],
  exposes: [(system)-[:EXPOSES]->(service:Service) | service.id],
  owner: head([(owner:Provider)-[:OWNS]->(system) | owner.name])
} AS record
