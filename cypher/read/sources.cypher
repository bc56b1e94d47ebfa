// The name of every source that has a record.
MATCH (record:Service|System)
WHERE record.source IS :: STRING NOT NULL
RETURN collect(DISTINCT record.source) AS sources
