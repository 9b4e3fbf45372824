"""What a batch works on: the records that it has fetched, and the changes that it has yet to write."""
