"""What to teach, as pure code."""
