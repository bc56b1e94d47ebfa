"""The use cases, each written once for the command line, HTTP and Python."""
