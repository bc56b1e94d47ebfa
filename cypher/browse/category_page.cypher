// How many categories have $q (lower case) in their name, and one page of them with their numbers of records.
MATCH (category:Category)
WHERE category.name IS :: STRING NOT NULL AND ($q IS NULL OR toLower(category.name) CONTAINS $q)
WITH category.name AS name,
  COUNT { (category)<-[:LABELED_WITH]-(:Service) } AS services,
  COUNT { (category)<-[:LABELED_WITH]-(:System) } AS systems
ORDER BY CASE $sort WHEN 'size' THEN services + systems END DESC, toLower(name)
WITH collect({name: name, services: services, systems: systems}) AS rows
RETURN size(rows) AS total, rows[$offset..$offset + $limit] AS rows
