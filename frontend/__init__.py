"""The pages: views, templates, styles and browser modules."""
