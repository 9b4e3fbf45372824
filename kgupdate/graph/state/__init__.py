"""A fact's value, status and periods, as pure functions of its mentions."""
