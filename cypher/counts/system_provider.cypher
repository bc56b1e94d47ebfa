// The paths from each system to its owner.
// Three parallel lists in one row, which a client reads much faster than a row for each count.
// A relationship that was made twice counts once, as it does in the records.
MATCH (system:System)<-[:OWNS]-(provider:Provider)
WITH DISTINCT system, provider
WITH system.id AS start, provider.name AS middle, count(*) AS paths
WHERE start IS :: STRING NOT NULL AND middle IS :: STRING NOT NULL
RETURN collect(start) AS starts, collect(middle) AS middles, collect(paths) AS paths
