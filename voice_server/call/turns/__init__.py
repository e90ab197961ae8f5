"""Voice detection and turn-taking. See docs/turn-taking.md."""
