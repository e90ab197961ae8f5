"""How well a learner speaks, judged from their words."""
