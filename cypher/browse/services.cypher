// The services with these ids, found by index.
MATCH (service:Service)
WHERE service.id IN $ids
RETURN service {
  .id, .name, .url, .source, .extra, .status, .version, .aliases, .operations, .placeholder,
  description: head([(service)-[:DESCRIBED_BY]->(content:Content) | content.text]),
  categories: [(service)-[label:LABELED_WITH]->(category:Category) | [label.position, category.name]],
  provider: head([(provider:Provider)-[:PROVIDES]->(service) | provider.name])
} AS record
