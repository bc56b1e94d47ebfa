// Replace the MetaPath nodes: one for each scenario and similarity, with its BPR weight.
CALL () { MATCH (old:MetaPath) DETACH DELETE old }
UNWIND $paths AS properties
CREATE (path:MetaPath)
SET path = properties
