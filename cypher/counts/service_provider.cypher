// What each service adds to half of P6.
// Three parallel lists in one row, which a client reads much faster than a row for each count.
MATCH (service:Service)<-[:PROVIDES]-(provider:Provider)
WITH service.id AS start, provider.name AS middle, count(*) AS paths
WHERE start IS NOT NULL AND middle IS NOT NULL
RETURN collect(start) AS starts, collect(middle) AS middles, collect(paths) AS paths
