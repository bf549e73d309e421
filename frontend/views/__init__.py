"""One module a page. A view parses, calls a service and renders."""
