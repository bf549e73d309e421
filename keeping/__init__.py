"""Keeping and deleting data: backups, upgrades, deletion for good, and retention."""
