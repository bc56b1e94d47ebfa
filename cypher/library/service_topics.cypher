// The topics of one service's description, with the share of each.
// Needs `apiloom train`.
// :param service => "stripe"
// :param limit => 5
MATCH (:Service {id: $service})-[:DESCRIBED_BY]->(content:Content)
WITH content.topics AS roots
UNWIND range(0, size(roots) - 1) AS id
MATCH (topic:Topic {id: id})
WITH topic, (roots[id] / topic.emphasis) ^ 2 AS weight
WITH sum(weight) AS total, collect([topic, weight]) AS topics
UNWIND topics AS pair
RETURN pair[0].id AS id, pair[0].name AS name, pair[1] / total AS share
ORDER BY share DESC, id LIMIT $limit
