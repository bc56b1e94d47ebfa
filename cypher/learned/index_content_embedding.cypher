// The index of the descriptions' sentence vectors.
CREATE VECTOR INDEX content_embedding IF NOT EXISTS FOR (n:Content) ON n.embedding
OPTIONS {indexConfig: $config}
