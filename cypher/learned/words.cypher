// Store words with their plain properties, and their vectors as float32.
UNWIND $rows AS row
MERGE (word:Word {text: row.text})
SET word += row.properties
WITH word, row
UNWIND keys(row.vectors) AS name
CALL db.create.setNodeVectorProperty(word, name, row.vectors[name])
