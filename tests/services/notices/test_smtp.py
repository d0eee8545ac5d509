import ssl
from collections import Counter

import pytest
from aiosmtpd.smtp import AuthResult

from tests.support import certificates
from tests.support.mail import PostOffice
from wyps._services.core import counters
from wyps._services.core.mail_server import MailServer
from wyps._services.core.refusals import CannotRun, TryLater
from wyps._services.core.settings import public_url_in_environment
from wyps._services.notices import smtp

ADA = "ada@club.test"

# aiosmtpd's own use of a field that it has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


@pytest.fixture
def configured(monkeypatch):
    def read(url, sender="wyps@club.test"):
        monkeypatch.setenv("WYPS_SMTP_URL", url)
        monkeypatch.setenv("WYPS_MAIL_FROM", sender)
        return MailServer.from_environment()

    return read


@pytest.fixture
def counted(monkeypatch):
    monkeypatch.setattr(counters, "_unsaved", counts := Counter())
    return counts


@pytest.fixture
def office():
    with PostOffice() as running:
        yield running


@pytest.mark.parametrize(
    ("command", "reply", "outcome"),
    [
        ("RCPT", "554 5.7.1 <{}>: Relay access denied", "refused"),
        ("RCPT", "504 5.5.2 <x>: Helo command rejected: need fully-qualified hostname", "refused"),
        ("RCPT", "550 5.1.0 <{}>: Sender address rejected: User unknown", "refused"),
        ("RCPT", "553 5.1.8 Domain not found", "refused"),
        ("RCPT", "550 relay not permitted", "refused"),
        ("RCPT", "450 4.2.0 Greylisted", "deferred"),
        ("DATA", "451 4.3.0 Try again", "deferred"),
    ],
)
def test_mail_is_kept_with_the_servers_reply(office, configured, counted, command, reply, outcome):
    office.replies[command] = reply.format(ADA)
    with pytest.raises(TryLater) as raised:
        smtp.send(configured(office.url), ADA, "Subject", "Text")
    assert str(raised.value).endswith(reply.format("ADDRESS"))
    assert counted == {("mail", outcome): 1}


@pytest.mark.parametrize(
    ("command", "reply", "outcome"),
    [
        ("RCPT", "550 5.1.1 <{}>: User unknown in relay recipient table", "bad-address"),
        ("RCPT", "556 5.1.10 Null MX", "bad-address"),
        ("RCPT", "550 5.2.1 The account is disabled", "bad-address"),
        ("RCPT", "550 Unrouteable address", "bad-address"),
        ("DATA", "554 5.7.1 This looks like spam", "rejected"),
    ],
)
def test_mail_that_can_never_be_sent_is_dropped_and_logged(
    office, configured, counted, caplog, command, reply, outcome
):
    office.replies[command] = reply.format(ADA)
    smtp.send(configured(office.url), ADA, "Subject", "Text")
    assert caplog.messages[-1].endswith(reply.format("ADDRESS"))
    assert counted == {("mail", outcome): 1}


def test_an_error_at_quit_is_no_failure(office, configured, counted):
    office.replies["QUIT"] = "421 4.3.2 Shutting down"
    smtp.send(configured(office.url), ADA, "Subject", "Text")
    assert (len(office.to(ADA)), counted) == (1, {("mail", "sent"): 1})


def test_a_long_unsubscribe_link_is_not_folded_or_encoded(office, configured):
    link = f"https://club.test/unsubscribe?code={'x' * 90}"
    smtp.send(configured(office.url), ADA, "Subject", "Text", link)
    assert f"List-Unsubscribe: <{link}>\r\n".encode() in office.last_bytes


@pytest.mark.parametrize(
    ("given", "name", "address"),
    [
        ("a@b", "", "a@b"),
        ("WYPS, Inc <a@b>", "WYPS, Inc", "a@b"),
        ('"WYPS, Inc" <a@b>', "WYPS, Inc", "a@b"),
        ("Café, Zürich: WYPS <a@zürich.test>", "Café, Zürich: WYPS", "a@xn--zrich-kva.test"),
        ("a@b (WYPS)", "WYPS", "a@b"),
    ],
)
def test_a_sender_arrives_as_it_was_meant(office, configured, given, name, address):
    smtp.send(configured(office.url, given), ADA, "Subject", "Text")
    (sender,) = office.to(ADA)[0]["From"].addresses
    assert (sender.display_name, sender.addr_spec) == (name, address)


@pytest.mark.parametrize(
    ("url", "sender", "complaint"),
    [
        ("smtp://mail.test", "", "set WYPS_MAIL_FROM"),
        ("smtp://mail.test", "a@b, c@d", "one address"),
        ("smtp://mail.test", "WYPS a@b", "one address"),
        ("smtp://mail.test", "é@b", "no accents"),
        ("smtp://mail.test", "WYPS\nBcc: c <a@b>", "one address"),
        ("smtp://me:100%beef@mail.test", "a@b", "write % as %25"),
        ("smtp://:secret@mail.test", "a@b", "no user"),
        ("smtp://mail.test:port", "a@b", "must look like"),
        ("mail.test", "a@b", "must look like"),
    ],
)
def test_a_wrong_setting_gets_its_own_complaint(configured, url, sender, complaint):
    with pytest.raises(CannotRun, match=complaint):
        configured(url, sender)


@pytest.mark.parametrize(
    ("url", "is_warned"),
    [("smtp://me:pw@h", True), ("smtp://h", False), ("smtp+starttls://me:pw@h", False)],
)
def test_a_password_in_the_clear_gets_a_warning(configured, caplog, url, is_warned):
    smtp.warn_if_exposed(configured(url))
    assert ("unencrypted" in caplog.text) == is_warned


def test_links_have_no_double_slash(monkeypatch):
    monkeypatch.setenv("WYPS_PUBLIC_URL", "https://club.test/")
    assert public_url_in_environment() == "https://club.test"


@pytest.fixture(params=["smtp+starttls", "smtps"])
def secure_office(request, tmp_path):
    """Its `logins` are the users and passwords that it was sent. It offers LOGIN or PLAIN."""
    certificate, key = certificates.for_loopback(tmp_path)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    logins = []

    def check(_server, _session, _envelope, _mechanism, login):
        logins.append((login.login.decode(), login.password.decode()))
        return AuthResult(success=not login.password.startswith(b"wrong"), handled=False)

    options = {
        "smtps": {"ssl_context": context, "auth_require_tls": False},
        "smtp+starttls": {"tls_context": context, "auth_exclude_mechanism": ["PLAIN"]},
    }
    with PostOffice(authenticator=check, **options[request.param]) as office:
        office.logins, office.certificate = logins, str(certificate)
        office.url = office.url.replace("smtp://", f"{request.param}://me@club.test:{{}}@")
        yield office


def test_any_password_works_over_tls(secure_office, configured, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", secure_office.certificate)
    passwords = {"a/b#c?d@e:[f": "a/b#c?d@e:[f", "pâté": "pâté", "a%2Fb%C3%A9%25": "a/bé%"}
    for written in passwords:
        smtp.send(configured(secure_office.url.format(written)), ADA, "Subject", "Text")
    assert secure_office.logins == [("me@club.test", meant) for meant in passwords.values()]
    for wrong in ("wrong", "wrong é"):
        with pytest.raises(TryLater, match="refuses to send for us: 535"):
            smtp.send(configured(secure_office.url.format(wrong)), ADA, "Subject", "Text")
    assert len(secure_office.to(ADA)) == len(passwords)


def test_no_password_goes_to_a_server_with_an_unknown_certificate(secure_office, configured):
    with pytest.raises(TryLater, match="certificate verify failed"):
        smtp.send(configured(secure_office.url.format("secret")), ADA, "Subject", "Text")
    assert secure_office.logins == []


def test_starttls_does_not_fall_back_on_plain_text(office, configured):
    with pytest.raises(TryLater, match="STARTTLS"):
        smtp.send(configured(office.url.replace("smtp", "smtp+starttls")), ADA, "Subject", "Text")
    assert office.to(ADA) == []
