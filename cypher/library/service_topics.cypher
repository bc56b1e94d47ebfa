// The topics of one service's description, with the share of each.
// Needs `apiloom train`.
// :param service => "stripe"
// :param limit => 5
MATCH (:Service {id: $service})-[:DESCRIBED_BY]->(content:Content)
WITH content.topics AS roots
UNWIND range(0, size(roots) - 1) AS id
WITH id, roots[id] ^ 2 AS share ORDER BY share DESC, id LIMIT $limit
MATCH (topic:Topic {id: id})
RETURN id, topic.name AS name, share
ORDER BY share DESC, id
