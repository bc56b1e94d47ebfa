// The size of the registry, and how many systems use a retired service.
RETURN
  COUNT { (:Service) } AS services,
  COUNT { (:System) } AS systems,
  COUNT { (:Category) } AS categories,
  COUNT { (:Provider) } AS providers,
  COUNT { ()-[:USES]->() } AS uses,
  COUNT { (:Service {status: 'deprecated'}) } AS deprecated,
  COUNT { (:Service {status: 'retired'}) } AS retired,
  COUNT { (:Service {placeholder: true}) } AS placeholders,
  COUNT { MATCH (system:System)-[:USES]->(:Service {status: 'retired'}) RETURN DISTINCT system } AS systems_at_risk
