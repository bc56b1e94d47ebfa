// Link services to their categories and providers.
UNWIND $links AS links
MATCH (service:Service {id: links.id})
CALL (service, links) {
  UNWIND range(0, size(links.categories) - 1) AS position
  MATCH (category:Category {name: links.categories[position]})
  CREATE (service)-[:LABELED_WITH {position: position}]->(category)
}
MATCH (provider:Provider {name: links.provider})
CREATE (provider)-[:PROVIDES]->(service)
