// The systems that still use retired services.
MATCH (service:Service {status: 'retired'})<-[:USES]-(system:System)
WITH system, collect(service.name) AS retired
OPTIONAL MATCH (owner)-[:OWNS]->(system)
RETURN system.id AS id, system.name AS name, owner.name AS owner, retired
ORDER BY size(retired) DESC, id
