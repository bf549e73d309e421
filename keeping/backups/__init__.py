"""Backups: one zip with every table and stored file, for SQLite and PostgreSQL alike."""
