// Name the model whose copy in the graph is complete; null while a copy is being written.
// Every batch of a copy starts with it, as its lock on the Apiloom node keeps imports and edits out meanwhile.
MATCH (registry:Apiloom)
SET registry.model = $model
