import subprocess
import tempfile
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from redis import Redis

from tests.support import certificates
from tests.support.stack import eventually
from wyps._services.core.broker import WAKE_TASK, Broker
from wyps._services.core.redis_address import why_not_an_address
from wyps._services.stack import ports, programs
from wyps._services.stack.redis import why_not_answering
from wyps._workers.app import create_app

PASSWORD = "a/b#c;d@é%41"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    certificate, key = certificates.for_loopback(tmp_path_factory.mktemp("tls"))
    plain = ports.free_port(None)
    tls, program = ports.free_port(None, [plain]), programs.redis()
    # Not under tmp_path, which may be too long for a socket's name.
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "--bind", ports.LOOPBACK, "--port", str(plain), "--save", ""]
        command += ["--tls-port", str(tls), "--tls-cert-file", certificate, "--tls-key-file", key]
        command += ["--tls-auth-clients", "no", "--unixsocket", f"{folder}/socket"]
        command += ["--requirepass", PASSWORD]
        with subprocess.Popen(command, env=programs.environment_for(program)) as process:
            login = f":{quote(PASSWORD, safe='')}@"
            try:
                eventually(lambda: not why_not_answering(f"redis://{login}127.0.0.1:{plain}"))
                yield {"login": login, "plain": plain, "tls": tls, "ca": certificate, "in": folder}
            finally:
                process.terminate()


def worker_connection(url):
    return create_app(url, SimpleNamespace()).connection_for_read()


@pytest.mark.parametrize(
    ("url", "database"),
    [
        ("redis://{login}127.0.0.1:{plain}", 0),
        ("redis://default{login}127.0.0.1:{plain}/1", 1),
        ("redis://{login}127.0.0.1:{plain}?db=2", 2),
        ("unix://{login}{in}/socket?db=3", 3),
        ("rediss://{login}127.0.0.1:{tls}/4?ssl_ca_certs={ca}", 4),
        ("rediss://{login}127.0.0.1:{tls}/5?ssl_cert_reqs=none", 5),
    ],
)
def test_both_clients_reach_the_same_database(server, url, database):
    url = url.format_map(server)
    assert why_not_answering(url) is None
    with closing(Broker(url)) as broker:
        eventually(lambda: broker.top_up("bots", 1) or broker.is_answering())
        eventually(lambda: broker.top_up("bots", 1) or broker.unread_wakes("bots"))
    with Redis(port=server["plain"], host=ports.LOOPBACK, password=PASSWORD, db=database) as redis:
        assert redis.llen("wyps.bots") == 1
    with worker_connection(url) as connection:
        assert connection.default_channel.basic_get("wyps.bots").headers["task"] == WAKE_TASK


@pytest.mark.parametrize(
    "url",
    ["rediss://{login}127.0.0.1:{tls}", "rediss://{login}localhost:{tls}?ssl_ca_certs={ca}"],
    ids=["unknown signer", "another name"],
)
def test_neither_client_trusts_a_wrong_certificate(server, url):
    url = url.format_map(server)
    assert "certificate verify failed" in why_not_answering(url)
    with worker_connection(url) as connection, pytest.raises(Exception, match="verify failed"):
        connection.ensure_connection(max_retries=0)


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("redis://:secret/1@redis.test", "%2F"),
        ("redis://:secret#1@redis.test", "%23"),
        ("redis://redis.test/wyps", "number of a database"),
        ("redis://redis.test?ssl_cert_reqs=required", "ssl_cert_reqs"),
        ("rediss://redis.test?ssl_cert_reqs=maybe", "maybe"),
        ("http://redis.test", "redis://"),
        ("unix://", "path of a socket"),
    ],
)
def test_an_address_that_cannot_be_read_gets_its_complaint(url, complaint):
    assert complaint in why_not_an_address(url)
    assert "secret" not in why_not_an_address(url)
