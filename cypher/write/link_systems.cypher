// Link systems to their categories, services and owners.
UNWIND $links AS links
MATCH (system:System {id: links.id})
CALL (system, links) {
  UNWIND range(0, size(links.categories) - 1) AS position
  MATCH (category:Category {name: links.categories[position]})
  CREATE (system)-[:LABELED_WITH {position: position}]->(category)
}
CALL (system, links) {
  UNWIND links.services AS id
  MATCH (service:Service {id: id})
  CREATE (system)-[:USES]->(service)
}
CALL (system, links) {
  UNWIND links.exposes AS id
  MATCH (service:Service {id: id})
  CREATE (system)-[:EXPOSES]->(service)
}
MATCH (owner:Provider {name: links.provider})
CREATE (owner)-[:OWNS]->(system)
