// The best connected nodes of each kind, as examples for the library's parameters. Null where there is none.
WITH
  head(COLLECT { MATCH (n:System) RETURN n ORDER BY COUNT { (n)-[:USES]->() } DESC, n.id LIMIT 1 }) AS system,
  head(COLLECT { MATCH (n:Service) RETURN n ORDER BY COUNT { (n)<-[:USES]-() } DESC, n.id LIMIT 1 }) AS service,
  head(COLLECT { MATCH (n:Category) RETURN n ORDER BY COUNT { (n)<-[:LABELED_WITH]-() } DESC, n.name LIMIT 1 }) AS category,
  head(COLLECT {
    MATCH (n:Provider)
    RETURN n ORDER BY COUNT { (n)-[:PROVIDES]->()<-[:USES]-() } DESC, COUNT { (n)-[:PROVIDES]->() } DESC, n.name LIMIT 1
  }) AS provider
WITH system, service, category, provider,
  head(COLLECT {
    MATCH (system)-[:USES]->()<-[:USES]-(other:System)
    WITH other, count(*) AS shared ORDER BY shared DESC, other.id LIMIT 1
    RETURN other
  }) AS other,
  head(COLLECT {
    MATCH (category)<-[:LABELED_WITH]-(:Service)-[:DESCRIBED_BY]->(content:Content)
    WITH content.topics AS topics LIMIT 50
    MATCH (topic:Topic)
    WITH topic, sum(topics[topic.id]) AS weight ORDER BY weight DESC, topic.id LIMIT 1
    RETURN split(topic.name, ', ')
  }) AS words
RETURN system.id AS system, coalesce(other.id, system.id) AS other, service.id AS service, service.name AS name,
  category.name AS category, provider.name AS provider, words[0] AS word, words[0] + ' ' + words[1] AS text
