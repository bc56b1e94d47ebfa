// Delete systems with their Content.
UNWIND $ids AS id
MATCH (system:System {id: id})
OPTIONAL MATCH (system)-[:DESCRIBED_BY]->(content:Content)
DETACH DELETE system, content
