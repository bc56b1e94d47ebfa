// The index of the words' word2vec vectors.
CREATE VECTOR INDEX word_vector IF NOT EXISTS FOR (n:Word) ON n.vector
OPTIONS {indexConfig: $config}
