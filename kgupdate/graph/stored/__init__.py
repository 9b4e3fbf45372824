"""The records in a store: their types, terms and IRIs, and how to fetch them."""
