// What each service adds to half of P6.
// Three parallel lists in one row, which a client reads much faster than a row for each count.
// A relationship that was made twice counts once, as it does in the records.
MATCH (service:Service)<-[:PROVIDES]-(provider:Provider)
WITH DISTINCT service, provider
WITH service.id AS start, provider.name AS middle, count(*) AS paths
WHERE start IS :: STRING NOT NULL AND middle IS :: STRING NOT NULL
RETURN collect(start) AS starts, collect(middle) AS middles, collect(paths) AS paths
