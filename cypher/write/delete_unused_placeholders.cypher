// Delete those of these services that are placeholders and that no system uses or exposes.
UNWIND $ids AS id
MATCH (service:Service {id: id})
WHERE service.placeholder AND NOT EXISTS { (service)<-[:USES|EXPOSES]-() }
OPTIONAL MATCH (service)-[:DESCRIBED_BY]->(content:Content)
DETACH DELETE service, content
RETURN collect(DISTINCT id) AS deleted
