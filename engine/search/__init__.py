"""Finding services by name, keyword, meaning, topic and category."""
