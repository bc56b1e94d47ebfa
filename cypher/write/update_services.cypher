// Replace the fields of stored services, and unlink them from their categories and providers.
UNWIND $records AS record
MATCH (service:Service {id: record.properties.id})
SET service += record.properties
MERGE (service)-[:DESCRIBED_BY]->(content:Content)
SET content.text = record.description
FOREACH (old IN [(service)-[link:LABELED_WITH|PROVIDES]-() | link] | DELETE old)
