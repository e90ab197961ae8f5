import os
import shutil
import subprocess

import pytest

from tests.server.harness import running


@pytest.fixture
def services():
    """For tests that start a PostgreSQL or a Redis of their own, or are slow and use one."""
    if not (os.environ.get("TEST_DATABASE_URL") and os.environ.get("TEST_REDIS_URL")):
        pytest.skip("needs PostgreSQL and Redis: run it under .ci/services")


@pytest.fixture
async def other_node(server):
    async with running(reviews=False) as started:
        yield started


@pytest.fixture
def certificate(tmp_path):
    """A self-signed certificate for 127.0.0.1 and its key, in one file."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
        " -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -keyout - -out -"
    )
    path = tmp_path / "certificate.pem"
    path.write_bytes(subprocess.run(request.split(), check=True, capture_output=True).stdout)
    return path
