"""Keeping, of a stream, the posts that are about an event (Nguyen's thesis, 2024, section 3.2).

`tracker` judges each post by the `evidence` in its `memory`, and knows no database. `storage` keeps
it in one, `service` runs it for a project, and `rejected` holds the posts that it turned away.
"""
