"""A self-hosted server for spoken English lessons."""
