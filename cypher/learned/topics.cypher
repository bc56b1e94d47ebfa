// Replace the Topic nodes. A topic's id is its position in every `topics` vector.
CALL () { MATCH (old:Topic) WHERE NOT coalesce(old.id IN range(0, size($topics) - 1), false) DETACH DELETE old }
UNWIND range(0, size($topics) - 1) AS id
MERGE (topic:Topic {id: id})
SET topic += $topics[id]
