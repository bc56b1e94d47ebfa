// Delete those of these categories and providers that nothing is linked to.
CALL () {
  UNWIND $categories AS name MATCH (node:Category {name: name}) RETURN node
  UNION
  UNWIND $providers AS name MATCH (node:Provider {name: name}) RETURN node
}
WITH node WHERE NOT EXISTS { (node)--() }
DELETE node
