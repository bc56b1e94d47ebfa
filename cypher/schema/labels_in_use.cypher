// Which of apiloom's labels some node carries.
CALL db.labels() YIELD label
WHERE label IN ['Apiloom', 'Service', 'System', 'Category', 'Provider', 'Content', 'Word', 'Topic', 'MetaPath']
  AND EXISTS { MATCH (:$(label)) }
RETURN collect(label) AS labels
