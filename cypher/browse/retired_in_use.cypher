// The retired services that the most systems still use, at most $limit.
MATCH (service:Service {status: 'retired'})<-[:USES]-(system:System)
WHERE service.id IS :: STRING NOT NULL
RETURN service.id AS id, coalesce(toStringOrNull(service.name), service.id) AS name, count(system) AS systems
ORDER BY systems DESC, id
LIMIT $limit
