"""The `apiloom` command."""
