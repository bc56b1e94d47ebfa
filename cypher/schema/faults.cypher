// Nodes that break the schema, as edits in Cypher can: for each fault, how many nodes have it and the first $limit.
CALL () {
  MATCH (node:Service|System)
  WITH node, COUNT { (node)-[:DESCRIBED_BY]->(:Content) } AS contents
  UNWIND [
    CASE WHEN NOT node.id IS :: STRING NOT NULL THEN 'has no id that is text, so it is ignored' END,
    CASE WHEN NOT node.name IS :: STRING NOT NULL THEN 'has no name that is text' END,
    CASE WHEN node:Service AND node:System THEN 'is both a Service and a System' END,
    CASE WHEN contents = 0 THEN 'has no Content' WHEN contents > 1 THEN 'has more than one Content' END,
    CASE WHEN node.description IS NOT NULL THEN 'has a description property, which is ignored; set the text of its Content' END,
    CASE WHEN node:Service AND NOT coalesce(node.status, 'active') IN ['active', 'deprecated', 'retired']
      THEN 'has a status other than active, deprecated or retired' END,
    CASE WHEN NOT node.aliases IS :: LIST<STRING> THEN 'has aliases that are no list of texts' END,
    CASE WHEN COUNT { (node)<-[:PROVIDES|OWNS]-() } > 1 THEN 'has more than one provider or owner' END
  ] AS fault
  RETURN node, fault
  UNION ALL
  MATCH (node:Category|Provider)
  RETURN node, CASE WHEN NOT node.name IS :: STRING NOT NULL THEN 'has no name that is text, so it is ignored' END AS fault
  UNION ALL
  MATCH (node:Category|Provider)
  WHERE node.name IS :: STRING NOT NULL
  WITH node:Category AS isCategory, toLower(node.name) AS key, collect(node) AS spellings
  WHERE size(spellings) > 1
  UNWIND spellings AS node
  RETURN node, 'differs from another only in letter case' AS fault
  UNION ALL
  MATCH (node:Content)
  RETURN node, CASE
    WHEN COUNT { (node)<-[:DESCRIBED_BY]-() } <> 1 THEN 'does not describe exactly one record'
    WHEN NOT node.text IS :: STRING NOT NULL THEN 'has no text'
  END AS fault
  UNION ALL
  MATCH (node)-[link:USES|EXPOSES|LABELED_WITH|DESCRIBED_BY|PROVIDES|OWNS]->(end)
  WITH node, type(link) AS type, end, count(*) AS copies
  RETURN node, CASE
    WHEN NOT CASE type
      WHEN 'USES', 'EXPOSES' THEN node:System AND end:Service
      WHEN 'LABELED_WITH' THEN node:Service|System AND end:Category
      WHEN 'DESCRIBED_BY' THEN node:Service|System AND end:Content
      WHEN 'PROVIDES' THEN node:Provider AND end:Service
      WHEN 'OWNS' THEN node:Provider AND end:System
    END THEN 'starts a ' + type + ' between the wrong labels, which is ignored'
    WHEN copies > 1 THEN 'has the same ' + type + ' twice'
  END AS fault
}
WITH DISTINCT node, fault WHERE fault IS NOT NULL
WITH fault, count(*) AS count, collect(node)[..$limit] AS nodes
RETURN fault, count, [node IN nodes | {
  label: head(labels(node)),
  key: left(coalesce(toStringOrNull(node.id), toStringOrNull(node.name), toStringOrNull(node.text)), 100),
  element_id: elementId(node)
}] AS nodes
ORDER BY fault
