"""The record that a benchmark leaves in a folder, and the report that compares such records."""
