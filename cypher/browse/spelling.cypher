// How the registry spells the category or provider ($label) whose name in lower case is $key.
CALL () {
  MATCH (node:Category) WHERE $label = 'Category' RETURN node
  UNION ALL
  MATCH (node:Provider) WHERE $label = 'Provider' RETURN node
}
WITH node WHERE toLower(toStringOrNull(node.name)) = $key
RETURN node.name AS name
LIMIT 1
