// Every Word: its text, its plain properties, and the digest of each vector that it has.
MATCH (word:Word)
WHERE word.text IS :: STRING NOT NULL
RETURN collect([
  word.text, word {.forms, .weight},
  CASE WHEN word.topics IS NOT NULL THEN coalesce(word.topics_digest, 0) END,
  CASE WHEN word.vector IS NOT NULL THEN coalesce(word.vector_digest, 0) END
]) AS words
