// The first statement of every write. Its lock on the Apiloom node puts writers in a row.
MATCH (registry:Apiloom)
SET registry.revision = registry.revision + 1
RETURN registry {.id, .schema, revision: registry.revision - 1, .model} AS state
