"""After the call: extraction, scoring and the worker."""
