"""The Procfile on a host that sets its own URLs, and the nginx configuration."""

import asyncio
import json
import os
import re
import shlex
import shutil
import ssl
from contextlib import AsyncExitStack, aclosing

import aiohttp
import pytest

from tests.production.calls import BAKERY, typed_call
from tests.production.processes import (
    ROOT,
    Command,
    Listener,
    Postgres,
    Redis,
    free_port,
    metrics_at,
    run,
)
from tests.server.harness import ADMIN, SPEECH, eventually, quiet
from voice_server.cli.process import prepare
from voice_server.client import Client
from voice_server.errors import SetupError
from voice_server.settings import Settings
from voice_server.store.cache import RedisCache


def procfile(name):
    lines = dict(line.split(": ") for line in (ROOT / "Procfile").read_text().splitlines())
    return shlex.split(lines[name].replace("0.0.0.0", "127.0.0.1"))[1:]


class Dyno(Command, Listener):
    def __init__(self, name, env):
        self.port = free_port()
        super().__init__(*procfile(name), env=env | {"PORT": str(self.port)})


def test_a_hosted_process_refuses_the_embedded_database(environment, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setattr("voice_server.cli.process.start_logging", lambda as_json: None)

    with pytest.raises(SetupError, match="Set DATABASE_URL to PostgreSQL"):
        prepare(Settings(), hosted=True)
    assert all("--hosted" in procfile(name) for name in ("release", "web", "worker"))


async def test_the_procfile_holds_a_call_over_tls_to_both_stores(
    services, environment, certificate
):
    postgres = Postgres("ssl=on", "ssl_cert_file=../tls.pem", "ssl_key_file=../tls.pem")
    key = shutil.copy(certificate, postgres.folder / "tls.pem")
    key.chmod(0o600)
    shutil.chown(key, postgres.folder.owner())
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        _, redis = await enter(postgres), await enter(Redis(certificate))
        env = os.environ | {
            "DATABASE_URL": f"{postgres.url}?sslmode=require",
            "REDIS_URL": f"{redis.url}?ssl_cert_reqs=none",
        }
        assert await run(*procfile("release"), env=env) == (0, "The database is up to date.\n")
        web, worker = [await enter(Dyno(name, env)) for name in ("web", "worker")]
        client = await enter(Client(f"http://127.0.0.1:{web.port}", ADMIN))
        async with typed_call(client, (await client.create_learner("Ilka"))[1]) as call:
            await call.type(BAKERY)
            await call.hang_up()

        assert (await client.review(call.session_id))["status"] == "reviewed"
        others = await postgres.fetch("SELECT ssl FROM pg_stat_ssl WHERE pid <> pg_backend_pid()")
        assert {row["ssl"] for row in others} == {True}
        assert len(others) <= 8
        worker_url = f"http://127.0.0.1:{worker.port}"
        assert 'stage="review",unit="tokens_in"' in await metrics_at(worker_url)
        assert "401" in await metrics_at(worker_url, "a wrong token")
        assert await asyncio.gather(web.stop(), worker.stop()) == [0, 0]
        lines = [json.loads(line) for line in (web.log + worker.log).splitlines()]
        assert {line["level"] for line in lines} == {"info"}


async def test_a_self_signed_redis_is_used_only_once_the_url_trusts_it(
    services, certificate, caplog, monkeypatch
):
    monkeypatch.setattr("voice_server.store.cache._REDIS_WAIT_S", 10)
    async with Redis(certificate) as redis:
        for options, kept in (("", None), (f"?ssl_ca_certs={certificate}", "briefing")):
            async with aclosing(RedisCache(redis.url + options)) as cache:
                await cache.put("ilka", "call", "briefing")

                assert await cache.get("ilka", "call") == kept
    assert "ssl_cert_reqs=none" in caplog.text


@pytest.mark.parametrize(
    ("origin", "answer"), [("https://tutor.example.org", "ready"), ("https://example.com", "error")]
)
async def test_a_proxy_that_rewrites_the_host_may_name_the_real_one(server, origin, answer):
    headers = {"Origin": origin, "X-Forwarded-Host": "tutor.example.org"}
    async with server.socket(headers=headers) as socket:
        await socket.send_json({"type": "start", "token": (await server.learner()).token})

        assert (await socket.receive_json())["type"] == answer


class Nginx(Listener):
    """The shipped configuration, with only its addresses and certificate changed."""

    def __init__(self, upstream, certificate):
        self.port = free_port()
        super().__init__("nginx", "-e", "stderr", "-c", "nginx.conf", "-p")
        self.command.append(self.folder)
        site = (ROOT / "deploy/nginx.conf").read_text().replace("127.0.0.1:8000", upstream)
        site = site.replace("listen 443", f"listen 127.0.0.1:{self.port}")
        site = re.sub(r"/etc/letsencrypt/\S+\.pem", str(certificate), site)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            f"daemon off; pid pid; events {{}} http {{ access_log off; {folders}\n{site} }}"
        )


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
async def test_a_spoken_call_goes_through_nginx_over_wss(server, certificate):
    trusting = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=certificate))
    async with Nginx(server.url.removeprefix("http://"), certificate) as nginx:
        url = f"https://127.0.0.1:{nginx.port}"
        async with Client(url, ADMIN) as client:
            await client._http.close()
            client._http = aiohttp.ClientSession(connector=trusting, headers={"Origin": url})
            async with client.call((await client.create_learner("Ilka"))[1]) as call:
                await call.next_reply()
                await call.send(quiet(2) + SPEECH + quiet(4))
                await eventually(lambda: call.replies)
                await call.hang_up()

            assert call.replies[0].heard == "Yesterday I went to the market."
            assert call.replies[0].audio
            assert (await client.review(call.session_id))["status"] == "reviewed"
