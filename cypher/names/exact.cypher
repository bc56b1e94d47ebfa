// Whether a reference is exactly the key of a node of this kind.
RETURN CASE $kind
  WHEN 'service' THEN EXISTS { (:Service {id: $reference}) }
  WHEN 'system' THEN EXISTS { (:System {id: $reference}) }
  WHEN 'category' THEN EXISTS { (:Category {name: $reference}) }
  WHEN 'provider' THEN EXISTS { (:Provider {name: $reference}) }
END AS found
