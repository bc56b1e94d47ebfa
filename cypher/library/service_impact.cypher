// Who is affected if a service goes away.
// Every system that uses it, with its owner, those with the fewest other services first.
// :param service => "stripe"
MATCH (:Service {id: $service})<-[:USES]-(system:System)
OPTIONAL MATCH (owner)-[:OWNS]->(system)
RETURN system.id AS id, system.name AS name, owner.name AS owner, COUNT { (system)-[:USES]->() } - 1 AS other_services
ORDER BY other_services, id
