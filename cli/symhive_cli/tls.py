"""Both ends of HTTPS. Hooks load this too, and only for an https server, since `ssl` is slow to load."""

import re
import socket
import ssl
from functools import cache
from pathlib import Path

from symhive.base.errors import InvalidError

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----")


@cache
def client_context(pinned: str = "") -> ssl.SSLContext:
    """Trusts what the system trusts, or else the `pinned` certificate alone.

    Commands on the server's own machine reach it at an address that its certificate does not name. They find the
    certificate in the data folder, and need no name to know it.
    """
    if not pinned:
        return ssl.create_default_context()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.load_verify_locations(cadata=pinned)
    return context


def inside_tunnel(connection: socket.socket) -> ssl.SSLSocket:
    """ssh has proved which host this is. The certificate would not name the loopback address that it is reached at."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context.wrap_socket(connection)


def server_certificate(chain: str, key: str) -> str:
    """Checks the certificate against its key, and returns it without its issuers' certificates."""
    try:
        # With a password given, OpenSSL fails on an encrypted key instead of prompting.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(chain, key or None, password="")
        found: list[bytes] = _CERTIFICATE.findall(Path(chain).read_bytes())
        return found[0].decode()
    except (OSError, IndexError) as error:
        raise InvalidError(
            f"The certificate {chain!r} and the key {key or chain!r} cannot be used ({error}). "
            "Give a PEM certificate in --tls-cert, and its unencrypted PEM key in --tls-key."
        ) from None
