// The SIMILAR_TO relationships that leave each system: the other's id, and the properties.
MATCH (system:System)
WHERE system.id IS :: STRING NOT NULL
RETURN system.id AS id, [(system)-[similar:SIMILAR_TO]->(other) | [toStringOrNull(other.id), properties(similar)]] AS links
