// Wait until these indexes are built.
UNWIND $names AS name
CALL db.awaitIndex(name, $seconds)
