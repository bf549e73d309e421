"""Projects, their members and posts, and what people say about the posts."""
