"""A small network that finds a learner's facts in a call, and judges claims about them."""
