"""The kinds of table that doc_tables.py writes."""
