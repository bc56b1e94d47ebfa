// The services that systems use together with one service.
// The share is of the given service's systems. The score is PathSim along Service-System-Service.
// :param service => "stripe"
// :param limit => 10
MATCH (given:Service {id: $service})
WITH given, COUNT { (given)<-[:USES]-() } AS own
MATCH (given)<-[:USES]-()-[:USES]->(other)
WITH own, other, count(*) AS systems
ORDER BY systems DESC, other.id LIMIT $limit
RETURN other.id AS id, other.name AS name, other.status AS status, systems, 1.0 * systems / own AS share,
  2.0 * systems / (own + COUNT { (other)<-[:USES]-() }) AS score
