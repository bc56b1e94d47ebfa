"""Records, their validation, the Snapshot, and file readers and writers."""
