"""Neo4j: the private server, the schema, reads, writes and meta-path counts."""
