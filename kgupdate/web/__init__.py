"""The web app: pages for the maintainer, a JSON API, and linked data."""
