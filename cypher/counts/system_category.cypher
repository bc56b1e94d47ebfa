// Half of P1: the paths from each system to each category.
// Three parallel lists in one row, which a client reads much faster than a row for each count.
MATCH (system:System)-[:LABELED_WITH]->(category:Category)
WITH system.id AS start, category.name AS middle, count(*) AS paths
WHERE start IS NOT NULL AND middle IS NOT NULL
RETURN collect(start) AS starts, collect(middle) AS middles, collect(paths) AS paths
