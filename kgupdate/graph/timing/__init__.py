"""What a report tells of when a fact ended, or began again."""
