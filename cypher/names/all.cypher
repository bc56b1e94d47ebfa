// The key of every node of one kind, with its name and aliases.
CALL () {
  MATCH (node:Service) WHERE $kind = 'service' RETURN node.id AS key, node
  UNION ALL
  MATCH (node:System) WHERE $kind = 'system' RETURN node.id AS key, node
  UNION ALL
  MATCH (node:Category) WHERE $kind = 'category' RETURN node.name AS key, node
  UNION ALL
  MATCH (node:Provider) WHERE $kind = 'provider' RETURN node.name AS key, node
}
WITH key, node WHERE key IS :: STRING NOT NULL
RETURN collect([key, [name IN [node.name] + coalesce(node.aliases, []) WHERE name IS :: STRING NOT NULL]]) AS names
