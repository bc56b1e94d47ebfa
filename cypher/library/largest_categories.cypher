// The categories with the most services.
// :param limit => 10
MATCH (category:Category)<-[:LABELED_WITH]-(:Service)
WITH category, count(*) AS services
ORDER BY services DESC, category.name LIMIT $limit
RETURN category.name AS name, services, COUNT { (category)<-[:LABELED_WITH]-() } - services AS systems
