"""The public site as static files, under a signed manifest."""
