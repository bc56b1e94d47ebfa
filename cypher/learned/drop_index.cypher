// Drop an index by name.
DROP INDEX $index IF EXISTS
