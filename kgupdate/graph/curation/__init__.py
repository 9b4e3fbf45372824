"""What reviewers do: decide on facts, correct who is who, retract, erase, and undo."""
