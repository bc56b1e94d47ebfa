// A system with its description, categories, services and nearest systems.
// Browser draws it as a graph.
// :param system => "candle-counter"
// :param limit => 8
MATCH (system:System {id: $system})
RETURN system,
  head([(system)-[:DESCRIBED_BY]->(content) | content]) AS description,
  [(system)-[:LABELED_WITH]->(category) | category] AS categories,
  COLLECT { MATCH (system)-[:USES]->(service) RETURN service ORDER BY service.id LIMIT $limit } AS services,
  COLLECT { MATCH (system)-[similar:SIMILAR_TO]->(other) RETURN other ORDER BY similar.score DESC LIMIT 3 } AS nearest
