"""The `voice-tutor` command."""
