// The words that word2vec finds nearest to one word.
// Needs `apiloom train`.
// :param word => "payments"
// :param limit => 10
CALL db.index.fulltext.queryNodes('word_forms', '"' + replace(replace($word, '\\', ' '), '"', ' ') + '"')
YIELD node AS word
WITH word WHERE word.vector IS NOT NULL
WITH word LIMIT 1
CALL db.index.vector.queryNodes('word_vector', 100 + $limit, word.vector) YIELD node, score
WHERE node <> word
RETURN node.text AS word, 2 * score - 1 AS score
ORDER BY score DESC, word LIMIT $limit
