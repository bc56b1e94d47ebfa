// Replace the fields of stored systems, and unlink them from their categories, owners and services.
UNWIND $records AS record
MATCH (system:System {id: record.properties.id})
SET system += record.properties
MERGE (system)-[:DESCRIBED_BY]->(content:Content)
SET content.text = record.description
FOREACH (old IN [(system)-[link:LABELED_WITH|OWNS|USES|EXPOSES]-() | link] | DELETE old)
