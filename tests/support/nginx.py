"""A real nginx in front of a service, set up as docs/dashboard.md says."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.service import free_port, wait_until

CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate cert;
        ssl_certificate_key key;
        location /symhive/ {{
            proxy_pass {url}/;
            proxy_set_header Host $http_host;
        }}
    }}
}}
"""
MAKE_CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out cert "
    "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
)


@contextmanager
def tls_proxy(folder, url):
    """Yields the proxy's URL and its certificate."""
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not (nginx and shutil.which("openssl")):
        pytest.skip("nginx or openssl is not installed")
    port = free_port()
    subprocess.run(MAKE_CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, url=url))

    def listens():
        assert process.poll() is None, "nginx stopped"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until(listens, "nginx")
            yield f"https://127.0.0.1:{port}/symhive/", folder / "cert"
        finally:
            process.terminate()
