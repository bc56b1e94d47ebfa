// How the registry spells the category or provider ($label) whose name in lower case is $key.
MATCH (node:Category|Provider)
WHERE $label IN labels(node) AND toLower(toStringOrNull(node.name)) = $key
RETURN node.name AS name
LIMIT 1
