"""Engines for services that speak OpenAI's HTTP API."""

from voice_server.engines.openai.chat import OpenAIChat
from voice_server.engines.openai.service import http_session
from voice_server.engines.openai.speech import OpenAIRecognizer, OpenAISynthesizer

__all__ = ["OpenAIChat", "OpenAIRecognizer", "OpenAISynthesizer", "http_session"]
