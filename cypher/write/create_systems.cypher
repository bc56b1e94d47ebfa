// New systems, each with its Content.
UNWIND $records AS record
CREATE (system:System)-[:DESCRIBED_BY]->(:Content {text: record.description})
SET system = record.properties
