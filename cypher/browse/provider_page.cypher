// How many providers have $q (lower case) in their name, and one page of them with what they provide and own.
MATCH (provider:Provider)
WHERE provider.name IS :: STRING NOT NULL AND ($q IS NULL OR toLower(provider.name) CONTAINS $q)
WITH provider.name AS name, COUNT { (provider)-[:PROVIDES]->() } AS services, COUNT { (provider)-[:OWNS]->() } AS systems
ORDER BY CASE $sort WHEN 'size' THEN services + systems END DESC, toLower(name)
WITH collect({name: name, services: services, systems: systems}) AS rows
RETURN size(rows) AS total, rows[$offset..$offset + $limit] AS rows
