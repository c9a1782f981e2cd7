"""With a fake resolver: no test here opens a connection."""

import socket

import pytest

from reviewqueue.delivery.addresses import Refused, check_url


@pytest.fixture
def resolves_to(monkeypatch):
    def fake(*addresses):
        monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **kwargs: [(0, 0, 0, "", (a, 80)) for a in addresses])

    return fake


PRIVATE = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 240.0.0.1 ::1 :: fe80::1"
WRAPPED = "fc00::1 fec0::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::a01:203 2002:a01:203::"


@pytest.mark.parametrize("address", f"{PRIVATE} {WRAPPED}".split())
def test_one_private_address_among_public_ones_is_refused(resolves_to, address):
    resolves_to("8.8.8.8", address)
    with pytest.raises(Refused, match="allowed hosts"):
        check_url("https://hooks.example/x", [])


def test_public_addresses_pass(resolves_to):
    resolves_to("8.8.8.8", "2001:4860::1", "64:ff9b::808:808")
    assert check_url("https://hooks.example/x", []) is None


def test_an_allowed_host_is_that_host_alone(resolves_to):
    resolves_to("10.0.0.5")
    for allowed in ("n8n", "N8N:5678"):
        assert check_url("http://n8n:5678/hook", [allowed]) is None
    for url in ("http://n8n:22/", "http://n8n.example:5678/", "http://n8n:5678@other/"):
        with pytest.raises(Refused):
            check_url(url, ["n8n:5678"])


@pytest.mark.parametrize(
    "url", ["file:///etc", "http://", "http://a:99999/", "http://a/\r\nX: y", "http://a\\@b/", "http://[/"]
)
def test_malformed_urls_are_refused(resolves_to, url):
    resolves_to("8.8.8.8")
    with pytest.raises(Refused):
        check_url(url, [])
