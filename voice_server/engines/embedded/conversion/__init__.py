"""Turns safetensors checkpoints into the runtimes' formats, with numpy alone."""
