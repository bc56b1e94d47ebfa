// How alike two systems are by their services.
// PathSim along P3, System-Service-System: twice the paths between the two, over the paths
// from each to itself. One MATCH never uses a relationship twice, so half paths are counted and multiplied.
// :param system => "candle-counter"
// :param other => "cart-rescue"
MATCH (a:System {id: $system})
MATCH (b:System {id: $other})
CALL (a, b) {
  UNWIND [[a, 1, 0], [b, 0, 1]] AS side
  WITH side[0] AS system, side
  MATCH (system)-[:USES]->(middle)
  WITH middle, sum(side[1]) AS x, sum(side[2]) AS y
  ORDER BY x * y DESC, middle.name
  RETURN sum(x * y) AS paths, sum(x * x + y * y) AS selfPaths, collect(CASE WHEN x * y > 0 THEN middle.name END) AS shared
}
RETURN a.name AS system, b.name AS other, CASE paths WHEN 0 THEN 0.0 ELSE 2.0 * paths / selfPaths END AS score,
  paths, shared
