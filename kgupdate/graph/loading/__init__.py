"""Put the user's RDF, or a backup, into a store."""
