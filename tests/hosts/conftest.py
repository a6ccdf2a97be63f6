import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.hosts import SECRET, serving_hosts
from tests.support.service import running_service


@pytest.fixture(scope="session")
def hosts(tmp_path_factory):
    with serving_hosts(tmp_path_factory.mktemp("hosts")) as running:
        yield running


@pytest.fixture(scope="session")
def app_key(hosts):
    """In the form in which GitHub hands one out."""
    key = rsa.generate_private_key(65537, 2048)
    hosts["github"].public_key = key.public_key()
    form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    return key.private_bytes(*form).decode()


@pytest.fixture(scope="session")
def hive(tmp_path_factory, hosts, app_key):
    """A service that knows every stand-in, and never polls."""
    github, *others = hosts.values()
    settings = {
        "SYMHIVE_GITHUB_URL": github.url,
        "SYMHIVE_GITHUB_APP_ID": "1234",
        "SYMHIVE_GIT_HOSTS": ", ".join(f"{each.kind}={each.url}" for each in others),
        "SYMHIVE_GIT_TOKENS": f"{hosts['bitbucket'].url}=ana@example.com:{hosts['bitbucket'].token}",
        "SYMHIVE_WEBHOOK_SECRET": SECRET,
        "SYMHIVE_REVIEW_PULLS": "on*/*",
        "SYMHIVE_REVIEW_MAY_NAME": "*/shared",
        "SYMHIVE_POLL_SECONDS": "0",
        "SYMHIVE_LOG_LEVEL": "info",
    }
    with running_service(tmp_path_factory.mktemp("hive"), **settings) as service:
        service.call("vault_store", key=f"host/{github.url}/app-key", value=app_key)
        for host in (hosts["gitlab"], hosts["forgejo"]):
            service.call("vault_store", key=f"host/{host.url}", value=host.token)
        yield service
