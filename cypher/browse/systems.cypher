// The systems with these ids, found by index.
MATCH (system:System)
WHERE system.id IN $ids
RETURN system {
  .id, .name, .url, .source, .extra, created: toStringOrNull(system.created),
  description: head([(system)-[:DESCRIBED_BY]->(content:Content) | content.text]),
  categories: [(system)-[label:LABELED_WITH]->(category:Category) | [label.position, category.name]],
  services: [(system)-[:USES]->(service:Service) | service.id],
  exposes: [(system)-[:EXPOSES]->(service:Service) | service.id],
  owner: head([(owner:Provider)-[:OWNS]->(system) | owner.name])
} AS record
