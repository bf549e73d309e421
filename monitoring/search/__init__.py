"""Search by meaning, blended with exact words."""
