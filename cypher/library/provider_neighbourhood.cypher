// A provider's most used services, with their categories and a few of their systems.
// Browser draws it as a graph.
// :param provider => "Google"
// :param limit => 8
MATCH (provider:Provider {name: $provider})-[:PROVIDES]->(service:Service)
WITH provider, service, COUNT { (service)<-[:USES]-() } AS uses
ORDER BY uses DESC, service.id LIMIT $limit
RETURN provider, service, uses,
  COLLECT { MATCH (service)-[label:LABELED_WITH]->(category) RETURN category ORDER BY label.position LIMIT 2 } AS categories,
  COLLECT { MATCH (system:System)-[:USES]->(service) RETURN system LIMIT 2 } AS some_systems
