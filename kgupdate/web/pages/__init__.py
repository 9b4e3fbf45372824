"""The HTML pages, one topic a module."""
