"""Speech and language back ends behind small Protocols."""
