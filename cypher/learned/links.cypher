// Replace the SIMILAR_TO relationships that leave these systems. A system deleted meanwhile is passed over.
UNWIND $rows AS row
MATCH (system:System {id: row.id})
CALL (system) { MATCH (system)-[old:SIMILAR_TO]->() DELETE old }
UNWIND row.links AS link
MATCH (other:System {id: link[0]})
CREATE (system)-[similar:SIMILAR_TO]->(other)
SET similar = link[1]
