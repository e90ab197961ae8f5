"""The REST interface and the application that serves everything."""
