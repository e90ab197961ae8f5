"""A self-hosted server for spoken English lessons."""

import os

# ONNX Runtime reads this as it loads, and would otherwise report to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
