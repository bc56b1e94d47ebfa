// Name the model whose copy in the graph is complete; null while a copy is being written.
MATCH (registry:Apiloom)
SET registry.model = $model
