// Who is affected if a provider goes away.
// Every system that uses one of its services, with its owner, those that would lose the most first.
// :param provider => "Google"
MATCH (:Provider {name: $provider})-[:PROVIDES]->(service)<-[:USES]-(system:System)
WITH system, collect(service.name) AS loses
OPTIONAL MATCH (owner)-[:OWNS]->(system)
RETURN system.id AS id, system.name AS name, owner.name AS owner, loses
ORDER BY size(loses) DESC, id
