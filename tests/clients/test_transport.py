"""A key crosses a network only in TLS, unless the user says otherwise."""

import json
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from symhive.base import address
from symhive.base.errors import InvalidError
from tests.clients.test_hooks import hook
from tests.support.bridge import User
from tests.support.service import PATIENCE, SYMHIVE, write_files

# Malformed, so that even a client that failed to refuse it could send nothing anywhere.
ELSEWHERE = "http://team host:9120"


def certificate(folder, name):
    """Files for `localhost`, signed by an authority of their own."""

    def signed(subject, key, *extensions):
        names = [x509.Name.from_rfc4514_string(f"CN={each}") for each in (name, subject)]
        now = datetime.now(UTC)
        draft = x509.CertificateBuilder(
            *names, key.public_key(), x509.random_serial_number(), now - timedelta(1), now + timedelta(1)
        )
        identifiers = (
            x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(authority.public_key()),
        )
        for extension in (*extensions, *identifiers):
            draft = draft.add_extension(extension, critical=extension in extensions)
        return draft.sign(authority, hashes.SHA256()).public_bytes(pem)

    pem, authority, own = serialization.Encoding.PEM, *(ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    signs = x509.KeyUsage(False, False, False, False, False, True, False, False, False)
    root = signed(name, authority, x509.BasicConstraints(True, None), signs)
    leaf = signed("localhost", own, x509.SubjectAlternativeName([x509.DNSName("localhost")]))
    key = own.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return write_files(folder / name, {"authority.pem": root, "chain.pem": leaf + root, "key.pem": key})


def test_no_client_sends_a_key_in_the_clear_to_another_machine(newcomer):
    assert "--allow-http" in newcomer.run("connect", ELSEWHERE, "code").stderr
    assert "plain HTTP" not in newcomer.run("connect", "--allow-http", ELSEWHERE, "code").stderr
    assert "plain HTTP" in newcomer.run("status", SYMHIVE_URL=ELSEWHERE, SYMHIVE_KEY="key").stderr
    write_files(newcomer.home, {".symhive/connection.json": json.dumps({"url": ELSEWHERE, "key": "as released"})})
    with newcomer.bridge(newcomer.home) as bridge:
        bridge.open()
        assert "symhive config set SYMHIVE_ALLOW_HTTP 1" in bridge.text("list_repos")
    newcomer.run("config", "set", "SYMHIVE_ALLOW_HTTP", "1")
    assert "No symhive server answers" in newcomer.run("status").stderr


@pytest.mark.parametrize(
    ("url", "is_refused"),
    [
        ("http://127.0.0.1:9120", False),
        ("http://[::1]:9120", False),
        ("http://localhost", False),
        ("https://team.example", False),
        ("HTTP://team.example", True),
        ("http://localhost.example", True),
        ("http://127.0.0.1@team.example", True),
    ],
)
def test_only_the_flag_of_connect_allows_a_saved_address(tmp_path, monkeypatch, url, is_refused):
    for name in ("SYMHIVE_URL", "SYMHIVE_KEY", "SYMHIVE_ALLOW_HTTP"):
        monkeypatch.delenv(name, raising=False)
    write_files(tmp_path, {address.REMOTE_FILE: address.connection_record(url, "key")})
    assert address.connected(tmp_path) == (url, "key")
    monkeypatch.setenv("SYMHIVE_URL", url)
    if is_refused:
        with pytest.raises(InvalidError, match="plain HTTP"):
            address.connected(tmp_path)
    else:
        assert address.connected(tmp_path)


def test_a_server_with_a_certificate_serves_its_own_machine_and_a_teammate(newcomer, tmp_path):
    files, project = certificate(tmp_path, "ours"), write_files(tmp_path / "shop", {"a.py": "def charge(): ...\n"})
    options = ["--tls-cert", files / "chain.pem", "--tls-key", files / "key.pem", "--workers", "1"]
    settings = {"SYMHIVE_TLS_CERT": str(files / "chain.pem"), "SYMHIVE_TLS_KEY": str(files / "key.pem")}
    with subprocess.Popen([SYMHIVE, "up", project, *options], env=newcomer.environment, stdout=subprocess.PIPE) as up:
        try:
            assert any(b"running at https://127.0.0.1" in line for line in up.stdout)
            with newcomer.bridge(project) as bridge:
                bridge.open()
                assert all("def charge" in bridge.text("get_symbol", symbol_id="charge") for _ in range(3))
            assert newcomer.run("ping", "server", **settings).returncode == 0
            newcomer.run("setup", "--yes", "--client", "claude-code")
            assert "a.py" in hook(newcomer, project, SYMHIVE_HOOK_MS=str(PATIENCE * 1000))

            *_, url, code = newcomer.run("keys", "invite", "ana").stdout.replace("127.0.0.1", "localhost").split()
            ana = User(tmp_path / "ana")
            assert "is not trusted" in ana.run("connect", url, code).stderr
            assert "Connected" in ana.run("connect", url, code, SSL_CERT_FILE=str(files / "authority.pem")).stdout

            another = (certificate(tmp_path, "theirs") / "chain.pem").read_text()
            (newcomer.home / ".symhive" / address.CERTIFICATE_FILE).write_text(another)
            assert "is not trusted" in newcomer.run("status").stderr
        finally:
            up.terminate()


def test_a_key_that_does_not_fit_its_certificate_stops_the_start(newcomer, tmp_path):
    ours, theirs = certificate(tmp_path, "ours"), certificate(tmp_path, "theirs")
    ended = newcomer.run("up", "--tls-cert", ours / "chain.pem", "--tls-key", theirs / "key.pem")
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1)
    assert "cannot be used" in ended.stderr
