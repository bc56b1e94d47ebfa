// Mark this database as an apiloom registry.
MERGE (registry:Apiloom {schema: $schema})
ON CREATE SET registry.id = randomUUID(), registry.revision = 0
