// Store vectors as float32, with their digests; a null among the properties removes one.
// A record that was edited or deleted since the model read it gets none.
UNWIND $rows AS row
MATCH (content:Content)
WHERE elementId(content) = row.node AND (row.name IS NULL OR (
  coalesce(content.text, '') = row.text
  AND any(name IN [(content)<-[:DESCRIBED_BY]-(record) | coalesce(record.name, record.id)] WHERE name = row.name)
))
SET content += row.properties
WITH content, row
UNWIND keys(row.vectors) AS name
CALL db.create.setNodeVectorProperty(content, name, row.vectors[name])
