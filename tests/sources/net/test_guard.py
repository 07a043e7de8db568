"""Every name here resolves to loopback, through the `names` fixture; other addresses are only classified."""

import pytest

from generator.sources.net import guard
from tests.loopback import article, reply


@pytest.mark.parametrize(
    "address",
    [
        *(
            "127.0.0.1",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.1.1",
            "100.64.0.1",
            "0.0.0.0",
            "224.0.0.1",
        ),
        *(
            "::1",
            "::",
            "fe80::1",
            "fd00::1",
            "fec0::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
            "::a00:1",
        ),
    ],
)
def test_private_addresses(address):
    assert not guard.is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_public_addresses(address):
    assert guard.is_public(address)


@pytest.fixture
def intranet(serve, names):
    names["intranet.test"] = ["127.0.0.1"]
    return serve({"/": article("salaries")})


@pytest.fixture
def loopback_is_public(monkeypatch):
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.0.0.1")


def listing(serve, *urls):
    return {"type": "sitemap", "url": serve({"/map": "\n".join(urls)}).url("/map")}


@pytest.mark.parametrize("host", ["intranet.test", "localhost", "[::1]", "127.0.0.1@intranet.test"])
def test_a_remote_list_cannot_lead_to_a_private_host(read, serve, intranet, host):
    [skipped] = read(listing(serve, intranet.url("/", host))).skipped
    assert "private address" in skipped.reason
    assert intranet.requests == []


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
@pytest.mark.parametrize("host", ["intranet.test", "intranet.test:{port}\\@127.0.0.1"])
def test_nor_can_a_redirect(read, serve, intranet, path, host):
    closed = serve()
    target = (
        intranet.url("/", host)
        if "{" not in host
        else closed.url("/", host.format(port=intranet.server_port))
    )
    assert read.urls(serve({path: reply(status=302, Location=target)}).url("/")).documents == ()
    assert intranet.requests == []


def test_hosts_that_the_user_names_are_fetched(read, serve, intranet):
    url = intranet.url("/", "intranet.test")
    source = listing(serve, url)
    assert read(source).documents == ()
    assert len(read(source, fetch={"hosts": ["intranet.test"]}).documents) == 1
    assert len(read.urls(url, refresh=True).documents) == 1


def test_one_private_address_among_public_ones_is_enough(read, serve, intranet, names, loopback_is_public):
    names["intranet.test"] = ["127.0.0.1", "::1"]
    assert read(listing(serve, intranet.url("/", "intranet.test"))).documents == ()
    assert intranet.requests == []


def test_the_address_that_was_vetted_is_the_one_used(read, serve, intranet, names, monkeypatch):
    def vet_then_change(hostname):
        names[hostname] = []
        return ("127.0.0.1",)

    monkeypatch.setattr("generator.sources.net.client.public_addresses", vet_then_change)
    assert len(read(listing(serve, intranet.url("/", "intranet.test"))).documents) == 1
    assert intranet.requests[-1].headers["Host"].startswith("intranet.test:")


def test_a_stranger_cannot_redirect_to_a_private_host_that_the_user_named(
    read, serve, intranet, names, loopback_is_public
):
    names.update({"stranger.test": ["127.0.0.1"], "intranet.test": ["::1"]})
    stranger = serve({"/": reply(status=302, Location=intranet.url("/", "intranet.test"))})
    [skipped] = read(
        listing(serve, stranger.url("/", "stranger.test")), fetch={"hosts": "intranet.test"}
    ).skipped
    assert stranger.paths == ["/robots.txt", "/"]
    assert "private address" in skipped.reason


def test_a_proxy_from_the_environment_is_used(read, serve, monkeypatch):
    proxy = serve({"/a": article("owls")})
    monkeypatch.setenv("no_proxy", "nothing.test")
    monkeypatch.setenv("http_proxy", proxy.url())
    assert len(read.urls("http://far.test/a").documents) == 1
    assert proxy.requests[-1].headers["Host"] == "far.test"
    assert proxy.requests[-1].headers["Accept"] == "*/*"


def test_behind_a_proxy_a_name_need_not_resolve_here(read, serve, monkeypatch):
    proxy = serve({"/a": article("owls")})
    source = listing(serve, "http://far.test/a", "http://wiki.corp/a", "http://direct.test/a")
    monkeypatch.setenv("no_proxy", "direct.test")
    monkeypatch.setenv("http_proxy", proxy.url())
    found = read(source)
    assert [document.id for document in found.documents] == ["http://far.test/a"]
    assert ["private address" in one.reason for one in found.skipped] == [True, False]
    assert {request.headers["Host"] for request in proxy.requests} == {"far.test"}
