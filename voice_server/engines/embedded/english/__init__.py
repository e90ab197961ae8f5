"""English text to the phonemes that Piper voices take. Pure, and free of GPL code."""
