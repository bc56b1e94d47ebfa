// A category's most used services, with their providers and a few of their systems.
// Browser draws it as a graph.
// :param category => "Payments"
// :param limit => 8
MATCH (category:Category {name: $category})<-[:LABELED_WITH]-(service:Service)
WITH category, service, COUNT { (service)<-[:USES]-() } AS uses
ORDER BY uses DESC, service.id LIMIT $limit
RETURN category, service, uses,
  head([(provider:Provider)-[:PROVIDES]->(service) | provider]) AS provider,
  COLLECT { MATCH (system:System)-[:USES]->(service) RETURN system LIMIT 2 } AS some_systems
