"""Tables, migrations and the cache."""
