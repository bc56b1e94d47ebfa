"""Text, similarities, learning and metrics: arrays in, arrays out."""
