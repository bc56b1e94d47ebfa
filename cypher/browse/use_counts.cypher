// How many systems use each of the services with these ids.
MATCH (service:Service)
WHERE service.id IN $ids
RETURN service.id AS id, COUNT { (service)<-[:USES]-() } AS uses
