// The registry's id, schema version and revision, and the model whose copy in the graph is complete.
MATCH (registry:Apiloom)
RETURN registry {.id, .schema, .revision, .model} AS state
