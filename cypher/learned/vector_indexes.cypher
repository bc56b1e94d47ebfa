// The dimension of each vector index that is usable, or null.
SHOW VECTOR INDEXES YIELD name, state, options
RETURN name, CASE WHEN state <> 'FAILED' THEN options.indexConfig['vector.dimensions'] END AS dimensions
