// The services that the most systems use.
// :param limit => 10
MATCH ()-[:USES]->(service)
WITH service, count(*) AS systems
ORDER BY systems DESC, service.id LIMIT $limit
RETURN service.id AS id, service.name AS name, service.status AS status, systems
