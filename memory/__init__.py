"""The learner model. Pure: no I/O; the time and any model's verdict are arguments."""
