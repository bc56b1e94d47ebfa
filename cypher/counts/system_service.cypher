// Half of P3: the paths from each system to each service.
// Three parallel lists in one row, which a client reads much faster than a row for each count.
MATCH (system:System)-[:USES]->(service:Service)
WITH system.id AS start, service.id AS middle, count(*) AS paths
WHERE start IS NOT NULL AND middle IS NOT NULL
RETURN collect(start) AS starts, collect(middle) AS middles, collect(paths) AS paths
