// Make the categories and providers that do not exist yet.
FOREACH (name IN $categories | MERGE (:Category {name: name}))
FOREACH (name IN $providers | MERGE (:Provider {name: name}))
