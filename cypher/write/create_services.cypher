// New services, each with its Content.
UNWIND $records AS record
CREATE (service:Service)-[:DESCRIBED_BY]->(:Content {text: record.description})
SET service = record.properties
