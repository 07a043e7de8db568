import threading
from itertools import pairwise

import pytest

from tests.loopback import article, in_turn, reply

PAGES = {f"/{n}": article(f"bird {n}") for n in range(3)}


def gaps(server):
    return [later.time - earlier.time for earlier, later in pairwise(server.requests)]


def robots(text, status=200):
    return {"/robots.txt": reply(text, status, "text/plain")}


def test_hosts_are_asked_side_by_side_and_each_after_its_delay(read, serve):
    together = threading.Barrier(4)

    def meeting(_request):
        together.wait(10)
        return PAGES["/0"]

    servers = [serve({**PAGES, "/0": meeting}) for _ in range(4)]
    found = read.urls(*(server.url(path) for server in servers for path in PAGES), fetch={"delay": 0.1})
    assert len(found.documents) == 12
    assert min(gap for server in servers for gap in gaps(server)) >= 0.1


def test_the_user_agent_names_the_product_and_the_contact(read, serve):
    server = serve(PAGES)
    read.urls(server.url("/0"), contact="me@example.org\r\nX-Evil: 鳥")
    headers = server.requests[-1].headers
    assert headers["User-Agent"].startswith("somsite/")
    assert "(me@example.org" in headers["User-Agent"]
    assert "X-Evil" not in headers


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [
        (robots("User-agent: *\nDisallow: /1"), ["/0"]),
        (robots("\ufeffUser-agent: somsite\nDisallow: /\nAllow: /1\n\nUser-agent: *\nAllow: /"), ["/1"]),
        (robots("User-agent: requests\nDisallow: /"), ["/0", "/1"]),
        (robots("User-agent: *\nDisallow: /1\n" + "# more\n" * 100_000), ["/0"]),
        (robots("User-agent: *\nDisallow: /", 403), ["/0", "/1"]),
        (robots("", 503), []),
        (robots("User-agent: *\nCrawl-delay: 86400"), []),
        ({"/robots.txt": reply(status=301, Location="/r"), "/r": "User-agent: *\nDisallow: /0"}, ["/1"]),
    ],
)
def test_robots_txt(read, serve, rules, allowed):
    server = serve({**PAGES, **rules})
    found = read.urls(server.url("/0"), server.url("/1"))
    assert sorted(path for path in server.paths if path in PAGES) == allowed
    assert server.paths.count("/robots.txt") == 1
    assert ["robots.txt" in entry.reason for entry in found.skipped] == [True] * (2 - len(allowed))


def test_robots_txt_holds_after_a_redirect_and_sets_the_delay(read, serve):
    target = serve({**PAGES, **robots("User-agent: *\nCrawl-delay: 0.2\nDisallow: /1")})
    start = serve({path: reply(status=302, Location=target.url(path)) for path in PAGES})
    read.urls(start.url("/0"), start.url("/1"))
    assert target.paths == ["/robots.txt", "/0"]
    assert gaps(target)[0] >= 0.2


@pytest.mark.parametrize(
    ("name", "allowed", "forbidden"),
    [
        ("wikipedia_20170706", "/wiki/Owl", "/w/index.php"),
        ("google", "/search/about", "/search?q=owl"),
        ("amazon", "/owl", "/gp/cart"),
    ],
)
def test_real_robots_files(read, serve, samples, name, allowed, forbidden):
    server = serve({allowed: PAGES["/0"], **robots((samples / "robots" / f"{name}.txt").read_bytes())})
    read.urls(server.url(allowed), server.url(forbidden))
    assert server.paths == ["/robots.txt", allowed]


@pytest.mark.parametrize(("wait", "least"), [("1", 1), ("soon", 0.5)])
def test_a_busy_server_is_asked_again_after_its_wait(read, serve, wait, least):
    server = serve({"/": in_turn(reply(status=429, Retry_After=wait), PAGES["/0"])})
    assert len(read.urls(server.url("/"), fetch={"retries": 1}).documents) == 1
    assert gaps(server)[-1] >= least


def test_a_long_retry_after_is_not_waited_for(read, serve):
    server = serve({"/": reply(status=503, Retry_After="86400")})
    [skipped] = read.urls(server.url("/"), fetch={"retries": 2}).skipped
    assert "asked to wait 86,400 s" in skipped.reason
    assert server.paths.count("/") == 1


def test_a_host_that_keeps_failing_is_left_alone(read, serve):
    server = serve({f"/{n}": reply(status=503) for n in range(40)})
    assert len(read.urls(*map(server.url, server.routes)).skipped) == 40
    assert len(server.requests) < 20
