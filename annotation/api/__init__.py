"""The REST API for projects, posts and annotations, and what every API view shares."""
