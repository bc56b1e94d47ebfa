// The weight that BPR learned for each similarity, in each scenario.
// SRec-1 is a request that names no service, SRec-2(1) one, and SRec-2(2) two or more.
// Needs `apiloom train`.
MATCH (path:MetaPath)
RETURN path.scenario AS scenario, path.name AS name, path.pattern AS pattern, path.weight AS weight
ORDER BY scenario, weight DESC, name
