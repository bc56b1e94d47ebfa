// The indexes that the library reads, but for the vector indexes, which depend on the model.
CREATE CONSTRAINT word_text IF NOT EXISTS FOR (n:Word) REQUIRE n.text IS UNIQUE;
CREATE CONSTRAINT topic_id IF NOT EXISTS FOR (n:Topic) REQUIRE n.id IS UNIQUE;
CREATE INDEX service_status IF NOT EXISTS FOR (n:Service) ON (n.status);
