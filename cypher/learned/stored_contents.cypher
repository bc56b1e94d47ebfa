// Every Content: its element id, the record that it describes, and the digest of each vector that it has.
MATCH (content:Content)
WITH content, head([(record:Service|System)-[:DESCRIBED_BY]->(content) | record]) AS record
RETURN collect([
  elementId(content), CASE WHEN record:Service THEN 'service' ELSE 'system' END, toStringOrNull(record.id),
  CASE WHEN content.topics IS NOT NULL THEN coalesce(content.topics_digest, 0) END,
  CASE WHEN content.embedding IS NOT NULL THEN coalesce(content.embedding_digest, 0) END
]) AS contents
