// Half of P6: the paths from each system through its services to each provider.
// Three parallel lists in one row, which a client reads much faster than a row for each count.
// A relationship that was made twice counts once, as it does in the records.
MATCH (system:System)-[:USES]->(service:Service)<-[:PROVIDES]-(provider:Provider)
WITH DISTINCT system, service, provider
WITH system.id AS start, provider.name AS middle, count(*) AS paths
WHERE start IS :: STRING NOT NULL AND middle IS :: STRING NOT NULL
RETURN collect(start) AS starts, collect(middle) AS middles, collect(paths) AS paths
