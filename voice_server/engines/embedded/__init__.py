"""Engines that run in this process. Each runtime is imported only by the module that uses it."""
