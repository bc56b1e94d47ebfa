// Replace the fields of stored services, and unlink them from their categories and providers.
UNWIND $records AS record
MATCH (service:Service {id: record.properties.id})
// Vectors learned from the old text must not pass for current.
FOREACH (stale IN [(service)-[:DESCRIBED_BY]->(old:Content)
    WHERE old.text <> record.description OR service.name <> record.properties.name | old] |
  REMOVE stale.topics, stale.topics_digest, stale.embedding, stale.embedding_digest)
SET service += record.properties
MERGE (service)-[:DESCRIBED_BY]->(content:Content)
SET content.text = record.description
FOREACH (old IN [(service)-[link:LABELED_WITH|PROVIDES]-() | link] | DELETE old)
