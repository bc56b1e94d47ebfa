// The index of the descriptions' bi-SWTM vectors.
CREATE VECTOR INDEX content_topics IF NOT EXISTS FOR (n:Content) ON n.topics
OPTIONS {indexConfig: $config}
