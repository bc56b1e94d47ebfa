// Half of P6: the paths from each system through its services to each provider.
// Three parallel lists in one row, which a client reads much faster than a row for each count.
MATCH (system:System)-[:USES]->(:Service)<-[:PROVIDES]-(provider:Provider)
WITH system.id AS start, provider.name AS middle, count(*) AS paths
WHERE start IS NOT NULL AND middle IS NOT NULL
RETURN collect(start) AS starts, collect(middle) AS middles, collect(paths) AS paths
