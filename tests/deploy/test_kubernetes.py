"""The manifests in deploy/kubernetes, before a real API server. No pod is run."""

import secrets
import socket
import subprocess
from contextlib import ExitStack, suppress

import pytest
import requests
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support import programs
from tests.support.stack import ROOT, eventually

MANIFESTS = [
    manifest
    for name in ("platform", "bots")
    for manifest in yaml.safe_load_all((ROOT / f"deploy/kubernetes/{name}.yaml").read_text())
]


def named(kind, name):
    return next(m for m in MANIFESTS if (m["kind"], m["metadata"]["name"]) == (kind, name))


def test_the_autoscaler_follows_a_real_metric_and_knows_a_pods_size(stack):
    (metric,) = named("HorizontalPodAutoscaler", "bots")["spec"]["metrics"]
    (container,) = named("Deployment", "bots")["spec"]["template"]["spec"]["containers"]
    most = container["args"][-1].partition(":")[2]
    assert metric["external"]["target"]["averageValue"] == most
    assert container["resources"]["requests"]["cpu"] == most
    assert stack.metric(metric["external"]["metric"]["name"]) >= 1


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


@pytest.fixture
def create(tmp_path):
    """Gives a manifest to an API server that refuses any field it does not know."""
    if not (found := programs.kubernetes()):
        pytest.skip("needs etcd and kube-apiserver, or micromamba to install them")
    client, peer, address = (free_address() for _ in range(3))
    token, key = secrets.token_hex(), tmp_path / "key.pem"
    (tmp_path / "tokens").write_text(f"{token},tester,1,system:masters\n")
    key.write_bytes(
        rsa.generate_private_key(65537, 2048).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
    )
    etcd = {
        "data-dir": tmp_path / "etcd",
        "listen-client-urls": f"http://{client}",
        "advertise-client-urls": f"http://{client}",
        "listen-peer-urls": f"http://{peer}",
        "initial-advertise-peer-urls": f"http://{peer}",
        "initial-cluster": f"default=http://{peer}",
    }
    api_server = {
        "etcd-servers": f"http://{client}",
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": address.partition(":")[2],
        "endpoint-reconciler-type": "none",
        "cert-dir": tmp_path,
        "token-auth-file": tmp_path / "tokens",
        "service-account-issuer": "wyps",
        "service-account-key-file": key,
        "service-account-signing-key-file": key,
        "service-cluster-ip-range": "10.0.0.0/24",
        # A controller would make the account that this one looks for.
        "disable-admission-plugins": "ServiceAccount",
    }
    with ExitStack() as running:
        log = running.enter_context((tmp_path / "log").open("w"))
        for program, flags in zip(found, (etcd, api_server), strict=True):
            command = [program, *(f"--{name}={value}" for name, value in flags.items())]
            process = running.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
            running.callback(process.kill)
        session = running.enter_context(requests.Session())
        session.trust_env, session.verify = False, str(tmp_path / "apiserver.crt")
        session.headers["Authorization"] = f"Bearer {token}"

        def is_ready():
            assert process.poll() is None, (tmp_path / "log").read_text()[-2000:]
            with suppress(OSError):
                return session.get(f"https://{address}/readyz", timeout=10).ok

        def post(manifest):
            version, namespace = manifest["apiVersion"], manifest["metadata"].get("namespace")
            path = f"{'apis' if '/' in version else 'api'}/{version}"
            path += f"/namespaces/{namespace}" if namespace else ""
            url = f"https://{address}/{path}/{manifest['kind'].lower()}s?fieldValidation=Strict"
            return session.post(url, json=manifest, timeout=60)

        eventually(is_ready, 240)
        yield post


@pytest.mark.slow
def test_an_api_server_takes_every_manifest_and_admits_its_pods(create):
    def pod(name, spec):
        about = {"name": name, "namespace": "wyps"}
        return {"apiVersion": "v1", "kind": "Pod", "metadata": about, "spec": spec}

    specs = {
        manifest["metadata"]["name"]: manifest["spec"]["template"]["spec"]
        for manifest in MANIFESTS
        if manifest["kind"] == "Deployment"
    }
    for manifest in [*MANIFESTS, *(pod(name, spec) for name, spec in specs.items())]:
        answer = create(manifest)
        assert (answer.status_code, answer.headers.get("Warning")) == (201, None), answer.text
    assert create(pod("misspelt", specs["bots"] | {"hostNetwerk": False})).status_code == 400
    assert create(pod("root", specs["bots"] | {"securityContext": {}})).status_code == 403
