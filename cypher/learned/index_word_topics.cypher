// The index of the words' bi-SWTM vectors.
CREATE VECTOR INDEX word_topics IF NOT EXISTS FOR (n:Word) ON n.topics
OPTIONS {indexConfig: $config}
