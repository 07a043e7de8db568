import random
import string

import pytest

from generator.documents import Collection, Credit, Document, Skipped
from generator.sources.redaction import redacted
from generator.sources.redaction.credentials import without_credentials
from generator.sources.redaction.masking import MASK, masked
from generator.spec.model import Spec


@pytest.mark.parametrize(
    "text",
    [
        *("Password: <swordfish>", "the password is <hunter2>", "My wifi password is <swordfish.>"),
        *("DB_PASSWORD=<abc>", '"password": "<two words>"', "password <Tr0ub4dor&3> works"),
        *("the password for the router is <Blue7>", "パスワードは<sakura>です", "PIN: <4821>"),
        *("api_key = <ab12cd34>", "Bearer <abcdefgh12345678x>", "<sk-" + "live-abcdefghijkl1234>"),
        *("<AKIA" + "ABCDEFGHIJKLMNOP>", "<9f86d081884c7d659a2feaa0c55ad015>"),
        *("<123e4567-e89b-12d3-a456-426614174000>", "<AB1CD-EF2GH-IJ3KL-MN4OP>"),
        *("card <4111 1111 1111 1111> 12/27", "<4111-1111-1111-1111>.", "<4111111111111111>"),
        *(
            "Tel: <555-0132>",
            "passphrase: <correct horse battery staple>. Next",
            "<GB29 NWBK 6016 1331 9268 19>",
        ),
        *("<3782 822463 10005>", "<DE89 3704 0044 0532 0130 00>", "<078-05-1120>"),
        *("call <+44 20 7946 0958>.", "<(415) 555-0132>", "<415.555.0132>", "<+1 (415) 555-0132>"),
        *("Write to <ann.lee+maps@mail.example.co.uk>.", "(<o'brien@163.com>)", "'<josé@uni-köln.de>': hi"),
        *(
            "連絡は<ann@example.jp>まで",
            "<ａｎｎ＠ｅｘａｍｐｌｅ．ｊｐ>",
            "mailto:<ann@example.org>?subject=x",
        ),
        *("<{ann, bo}@cs.example.edu>", "<ANN@EXAMPLE.ORG>: hello", "<ann@example.org>-she answers"),
        *(
            "SECRET_KEY=<wintermute>",
            "client_secret: <purplemonkey> host: db",
            'clientSecret: "<open sesame>"',
        ),
        *("The client secret is <purplemonkey.>", "secret = '<tuesday>'", "GITHUB_TOKEN: <wintermute>"),
        *(
            "secret: <purple-monkey-42>",
            "the key is <x7Kp2mQ9>",
            "rootpw=<tuesday>",
            "PW: <tuesday>",
            "tool --client-secret <purplemonkey>",
            "| Site | Passwords (old) |\n| db | <tuesday> |",
            "The password is <tuesday> and the user is ann",
        ),
        *(
            "mysql -u root -p<tuesday> shop",
            "mysqldump \\\n  -p<'two words'> shop",
            "sshpass -p <tuesday> ssh",
            "CREATE USER ann IDENTIFIED BY '<tuesday>';",
            "define( 'DB_PASSWORD', '<tuesday>' );",
        ),
        *("curl -s https://example.org/?a&b -u ann:<tuesday>", 'curl --user "ann:<tuesday>" example.org'),
        *("docker login -u ann -p <tuesday>", "tool --password <tuesday> run", "redis-cli -a <tuesday> ping"),
        *(
            "Authorization: Basic <YW5uOnR1ZXM=>",
            'password = "<it\'s mine>"',
            "password: <tuesday> for Ann",
            '"token": "<wintermute>"',
        ),
        *("| Host | Password | Port |\n|---|---|---|\n| db | <two words> | 5432 |\n| www | | 80 |",),
        *("User | API key\n--- | ---\nann | <wintermute>", "| User | ann |\n| Password | <tuesday> |"),
        *("reach her on <13800138123>", "account <299792458> m", "card <1234 2345 3456 4567>"),
        *("<020 7946 0958>", "<06 12 34 56 78>", "電話は<０９０－１２３４－５６７８>まで"),
    ],
)
def test_secrets_are_masked(text):
    before, _, rest = text.partition("<")
    secret, _, after = rest.partition(">")
    assert masked(before + secret + after) == before + MASK + after


def test_a_password_in_xml_is_masked_and_a_variable_is_not():
    assert masked("<password>tuesday</password>") == f"<password>{MASK}</password>"
    assert masked("<password>${PASS}</password>") == "<password>${PASS}</password>"


def test_random_keys_are_masked():
    chance = random.Random(0)
    letters = string.ascii_letters + string.digits
    alphabets = [
        letters,
        letters + "+/",
        letters + "-_",
        "0123456789abcdef",
        letters[26:],
        letters[:26] + letters[52:],
    ]
    keys = ["".join(chance.choices(alphabet, k=32)) for alphabet in alphabets for _ in range(200)]
    assert sum(masked(key) == MASK for key in keys) >= 0.98 * len(keys)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2019 2020 2021 2022",
            "1914-1918",
            "Screenshot_2012-05-24-09-34-25",
            "the phone 1876-1900",
            "pages 555-1132",
            "2024-03-05 10:30:00",
            "05.03.2024 10:30",
            "10 20 30 40 50 60",
        ),
        *("$1,299.99", "1 000 000 000", "€123456789", "1.234.567.890", "3.14159265358979", "0.000012345678"),
        *("978-0-306-40615-7", "9780306406157", "ISBN 0-306-40615-2", "doi:10.1177/0956797611417632"),
        *("10.1016/S0140-6736(20)30183-5", "v10.0.19041.1234", "192.168.100.200", "CVE-2021-44228"),
        *("user@host:path", "git@example.org:ann/owls.git", "@decorator", "x\n@app.route", "root@localhost"),
        *("pkg@1.2.3", "pkg@1.2.3-beta.rc", "@scope/pkg@latest", "image@2x.png", "logo@dark.svg", "A@B.T"),
        *("getty@tty1.service", "@ann@example.social", "https://example.org/@ann.lee", "5 @ 3.50"),
        *("WH-1000XM5", "STM32F407VGT6", "ThinkPad-X1-Carbon-Gen11", "Llama-3-8B-Instruct-Q4_K_M-GGUF"),
        *("glTexImage2DMultisample", "x86_64-unknown-linux-gnu", "Donaudampfschifffahrtsgesellschaft"),
        *("Forgot password: what to do", "It asks for a password: when you log in", "ECG in WPW: no Q wave"),
        *("The key is 3D-printing", "The secret is COVID-19 testing", "Secret: Omega-3 every day"),
        *(
            "299792458 m/s",
            "1024 2048 4096 8192",
            "at most 2147483647",
            "Error 336027900",
            "0.8291599999999959E+05",
        ),
        *("api_key = os.environ['KEY']", "access_token: ${TOKEN}", "primary_key=True", "bypass: route66a"),
        *("mysql -u root -p shop", "curl -u ann https://example.org", "curl -u ann:$PASS", "mkdir -p owls"),
        *("| Pin | Use |\n|---|---|\n| 12 | Ground |", "| Token | Price |\n|---|---|\n| Ethereum | 12 |"),
        *("The password is required.", "A password is stored as a hash", "password managers in 2024"),
        *(
            "The key is practice.",
            "secret: patience",
            "shopping 2024",
            "a boarding pass 2024",
            "token economy",
        ),
    ],
)
def test_other_numbers_and_names_stay(text):
    assert masked(text) == masked(text, is_title=True) == text


@pytest.mark.parametrize(
    "title",
    [
        *("The end of the password: passkeys explained", "Your Password Is Weak", "PW: pulsed wave Doppler"),
        *("One password: 2024 in review", "Why 1022868890 is rounded", "Private key: Storage and backup"),
    ],
)
def test_a_title_needs_more_evidence(title):
    assert masked(title, is_title=True) == title


@pytest.mark.parametrize(
    "secret",
    [
        *("password: swordfish", "password: hunter2 for guests", "passphrase: correct horse battery"),
        *("4111111111111111", "4111 1111 1111 1111", "4155550132", "account no. 123456789", "02079460958"),
    ],
)
def test_a_title_still_loses_what_is_clearly_secret(secret):
    assert MASK in masked(f"Office {secret}", is_title=True)


@pytest.mark.parametrize(
    ("given", "clean"),
    [
        ("?id=7&access_token=x#top", "?id=7#top"),
        ("?API-Key=x&amp;X-Amz-Signature=y", ""),
        ("#access_token=x", ""),
        ("#/view?token=x&p=2", "#/view?p=2"),
        (";jsessionid=AB12?p=2", "?p=2"),
        ("?next=%2Fb%3Ftoken%3Dx&key=a1b2c3d4e5f6a7b8c9", ""),
        ("?code=4/0AX4XfWh7kq-Zp9&key=AB12-CD34-EF56-GH78&pass=OWLS&token=owls", ""),
        ("?token=BTC-USD",) * 2,
        ("?code=CS101-Introduction&token=ETH&session=2024-spring-plenary&pageToken=CAUQAA",) * 2,
        ("?key=owls&code=JP&author=ann&q=password&sid=12",) * 2,
    ],
)
def test_links_lose_their_credentials(given, clean):
    assert without_credentials(f"https://me:pw@example.org/a{given}") == f"https://example.org/a{clean}"


def spec(text):
    return Spec.model_validate({"source": {"type": "table", "path": "."}, "page": {"text": text}})


def test_a_whole_collection():
    first, second = (f"https://example.org/?token={value}" for value in ("zq1", "zq2"))
    documents = tuple(Document(url, "pwd=zq3", f"See {url} pwd=mine", url) for url in (first, second))
    collection = Collection(documents, (Skipped(first, "gone"),), (Credit("Blog", first),))
    whole, changed = redacted(collection, spec("full"))
    assert changed == (2, 2, 2)
    assert "zq" not in repr(whole)
    assert [document.id for document in whole.documents] == [
        "https://example.org/",
        "https://example.org/ (2)",
    ]
    assert ("mine" in repr(whole), "mine" in repr(redacted(collection, spec("excerpt")))) == (True, False)


def test_whole_texts_keep_their_mail_addresses_and_titles_do_not():
    collection = Collection((Document("1", "From ann@example.org", "Ask bo@example.org"),))
    [whole], [cut] = (redacted(collection, spec(text))[0].documents for text in ("full", "excerpt"))
    assert (whole.title, whole.text, cut.text) == (f"From {MASK}", "Ask bo@example.org", f"Ask {MASK}")
