// The name of every category and every provider.
RETURN
  COLLECT { MATCH (category:Category) WHERE category.name IS :: STRING NOT NULL RETURN category.name } AS categories,
  COLLECT { MATCH (provider:Provider) WHERE provider.name IS :: STRING NOT NULL RETURN provider.name } AS providers
