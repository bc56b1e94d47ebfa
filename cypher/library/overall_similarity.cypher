// The systems most like one system by iSRec's weighted overall similarity.
// Training stores it on SIMILAR_TO, with each similarity's weighted share; the shares add up to the score.
// Needs `apiloom train`.
// :param system => "candle-counter"
// :param limit => 10
MATCH (:System {id: $system})-[similar:SIMILAR_TO]->(other:System)
RETURN other.id AS id, other.name AS name, similar.score AS score,
  [name IN keys(similar) WHERE name <> 'score' | name + ' ' + toString(round(similar[name], 3))] AS shares
ORDER BY score DESC, id LIMIT $limit
