"""How a worker makes HTTP requests: with this machine's certificates, and through the proxy that git would use.

Workers are forked. On macOS a forked process may crash if it calls the system's frameworks, as
`urllib.request.getproxies` does, and httpx calls that unless it is told to ignore the environment. So it is told
to, and the proxy is read here from the environment alone. For the same reason the keychain is not asked.
"""

import os
import ssl
from contextlib import suppress
from typing import Any
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import certifi
import httpx

from symhive.base.errors import InvalidError


class WebClient(httpx.Client):
    def __init__(self, address: httpx.URL, **options: Any) -> None:
        try:
            super().__init__(trust_env=False, proxy=_proxy_for(address), verify=_certificates(), **options)
        except (ValueError, httpx.InvalidURL):  # the message omits the address, which may hold a password
            raise InvalidError(
                "The proxy's address cannot be used. "
                "HTTPS_PROXY, HTTP_PROXY and ALL_PROXY take http://, https://, socks5:// or socks5h://."
            ) from None


def refuse_untrusted(error: BaseException, host: str) -> None:
    """Raises if `error` came from a certificate, since trying again would not help."""
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        raise InvalidError(
            f"The certificate of {host} is not trusted, has expired or names another host. "
            "Add its authority to the system's certificates, or set SSL_CERT_FILE to a file that holds it."
        ) from None


def _proxy_for(address: httpx.URL) -> str | None:
    proxies = getproxies_environment()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or proxy_bypass_environment(address.netloc.decode(), proxies):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _certificates() -> ssl.SSLContext:
    context = ssl.create_default_context()  # the system's, or those that SSL_CERT_FILE and SSL_CERT_DIR name
    if not (os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")):
        context.load_verify_locations(certifi.where())  # python.org's build for macOS comes with none
    if trusted_by_git := os.environ.get("GIT_SSL_CAINFO"):
        with suppress(OSError):  # git itself reports a bad file
            context.load_verify_locations(trusted_by_git)
    return context
