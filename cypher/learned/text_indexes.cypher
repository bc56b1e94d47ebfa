// Full-text indexes. They are made after the vectors are stored, as building one is quicker than keeping it up.
CREATE FULLTEXT INDEX content_text IF NOT EXISTS FOR (n:Content) ON EACH [n.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};
CREATE FULLTEXT INDEX record_names IF NOT EXISTS FOR (n:Service|System) ON EACH [n.name, n.aliases]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}};
CREATE FULLTEXT INDEX word_forms IF NOT EXISTS FOR (n:Word) ON EACH [n.forms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}};
