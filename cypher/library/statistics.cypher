// The size of the catalogue.
RETURN
  COUNT { (:Service) } AS services,
  COUNT { (:System) } AS systems,
  COUNT { (:Category) } AS categories,
  COUNT { (:Provider) } AS providers,
  COUNT { ()-[:USES]->() } AS uses,
  COUNT { MATCH ()-[:USES]->(service) RETURN DISTINCT service } AS used_services,
  COUNT { (:Service {status: 'deprecated'}) } AS deprecated,
  COUNT { (:Service {status: 'retired'}) } AS retired
