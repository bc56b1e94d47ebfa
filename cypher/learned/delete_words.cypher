// Delete words that the model no longer has.
UNWIND $rows AS text
MATCH (word:Word {text: text})
DETACH DELETE word
