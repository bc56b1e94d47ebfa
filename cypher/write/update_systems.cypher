// Replace the fields of stored systems, and unlink them from their categories, owners and services.
UNWIND $records AS record
MATCH (system:System {id: record.properties.id})
// Vectors learned from the old text must not pass for current.
FOREACH (stale IN [(system)-[:DESCRIBED_BY]->(old:Content)
    WHERE old.text <> record.description OR system.name <> record.properties.name | old] |
  REMOVE stale.topics, stale.topics_digest, stale.embedding, stale.embedding_digest)
SET system += record.properties
MERGE (system)-[:DESCRIBED_BY]->(content:Content)
SET content.text = record.description
FOREACH (old IN [(system)-[link:LABELED_WITH|OWNS|USES|EXPOSES]-() | link] | DELETE old)
