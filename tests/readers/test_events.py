import json
from collections import Counter
from datetime import UTC, datetime
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neverwho.readers.errors import ReadError
from neverwho.readers.events import MAX_REPEATS, read_events
from neverwho.readers.log_messages import meaning
from neverwho.readers.options import ReadOptions, Report
from tests.readers.files import load

FAILED = "Failed password for root from 10.0.0.1 port 22 ssh2"
PAM = "pam_unix(sshd:auth): authentication failure; logname= uid=0 tty=ssh ruser= rhost=10.0.0.1  user=root"
QUOTED = "error: PAM: Authentication failure for root from 10.0.0.1"
INTERACTIVE = FAILED.replace("password", "keyboard-interactive/pam")


@pytest.fixture
def read(tmp_path):
    reader = partial(read_events, now=datetime(2027, 3, 10, tzinfo=UTC))
    return lambda content, **options: load(reader, tmp_path, content, **options)[0]


def sshd(*lines):
    return "".join(f"Jun  1 10:00:{n:02} web sshd[{pid}]: {text}\n" for n, (pid, text) in enumerate(lines))


def failures(events):
    return [event for event in events if event.event_type == "auth_failure"]


def journal(message):
    record = {"__REALTIME_TIMESTAMP": "1780308000000000", "_HOSTNAME": "web", "SYSLOG_IDENTIFIER": "sshd"}
    return json.dumps(record | {"MESSAGE": message})


@pytest.mark.parametrize(
    ("text", "offset"),
    [
        (f"<38>Jun  1 10:00:00 web sshd[7]: {FAILED}", ""),
        (f"2026-06-01T10:00:00+09:00 web sshd-session[7]: {FAILED}", "+09:00"),
        (f'<38>1 2026-06-01T10:00:00Z web sshd 7 - [a@1 b="x\\"] y"][c] \ufeff{FAILED}', "+00:00"),
        (journal(FAILED), "+00:00"),
        (journal(list(FAILED.encode())), "+00:00"),
        (f"Export\ntime,host,message\n2026-06-01 10:00:00,web,{FAILED}", ""),
        ("일시,서버,이벤트,결과,계정,접속IP\n2026.06.01 10:00,web,로그인,실패,root,10.0.0.1", ""),
        ('{"ts":"2026-06-01T10:00","host":"web","event":"login_failed","user":"root","ip":"10.0.0.1"}', ""),
    ],
)
def test_every_format_gives_the_same_event(read, text, offset):
    [event] = read(text)
    assert (event.occurred_at, event.event_type) == (f"2026-06-01T10:00:00{offset}", "auth_failure")
    assert (event.host, event.login_name, event.source_address) == ("web", "root", "10.0.0.1")


@pytest.mark.parametrize(
    ("program", "message", "event_type", "login"),
    [
        ("sshd", "Accepted publickey for ann from ::1 port 2 ssh2: RSA x", "auth_success", "ann"),
        ("sshd", "Invalid user bob from 10.0.0.1 port 2", "invalid_user", "bob"),
        ("sshd", "Failed none for bob from 10.0.0.1 port 2 ssh2", "other", "bob"),
        ("sshd", "Failed password for bob from 10.0.0.1 port 2 ssh1", "auth_failure", "bob"),
        ("sshd", "error: PAM: authentication error for bob from 10.0.0.1", "auth_failure", "bob"),
        ("sshd", "Connection closed by authenticating user bob 10.0.0.1 port 2 [preauth]", "other", "bob"),
        ("sshd", "Disconnected from invalid user a ::1 port 1 ::2 port 2", "other", "a ::1 port 1"),
        ("CRON", "pam_unix(cron:session): session opened for user root(uid=0) by x", "session_open", "root"),
        ("su(pam_unix)", "session closed for user news", "session_close", "news"),
        ("sudo", "  ann : TTY=pts/0 ; PWD=/ ; USER=root ; COMMAND=/bin/ls", "privilege_use", "ann"),
        ("useradd", "new user: name=eve, UID=1001", "account_change", "eve"),
        ("kernel", "[12.3] [UFW BLOCK] IN=eth0 OUT= SRC=10.0.0.1 DST=10.0.0.2", "firewall_block", ""),
        ("nginx", FAILED, "other", ""),
    ],
)
def test_meanings(program, message, event_type, login):
    assert meaning(program, message)[:2] == (event_type, login)


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        ([(1, PAM), (1, FAILED)], 1),
        ([(1, FAILED), (1, PAM)], 1),
        ([(1, PAM), (1, FAILED), (1, FAILED), (1, "PAM 1 more authentication failure; logname=")], 2),
        ([(1, PAM), (2, PAM), (2, FAILED), (1, FAILED)], 2),
        ([(1, PAM), (2, FAILED)], 2),
        ([(1, PAM), (1, PAM)], 2),
        ([(1, PAM), (1, PAM.replace("unix", "sss")), (1, FAILED)], 1),
        ([(2, PAM), (1, QUOTED), (1, INTERACTIVE), (3, PAM), (1, QUOTED)], 2),
    ],
)
def test_an_attempt_counts_once_and_every_line_is_kept(read, lines, count):
    events = read(sshd(*lines))
    assert (len(failures(events)), len(events)) == (count, len(lines))


def test_an_attempt_cut_in_two_by_rotation_counts_once(read):
    lines = [(pid, text) for pid in range(5) for text in (PAM, FAILED)]
    assert len(failures(read(sshd(*lines[:-1])) + read(sshd(lines[-1])))) == 5


def test_repeats_are_expanded_up_to_a_bound(read):
    assert len(failures(read(sshd((1, f"message repeated 5 times: [ {FAILED}]"))))) == 5
    assert len(failures(read(sshd((1, FAILED)) + "Jun  1 10:00:30 web last message repeated 2 times"))) == 3
    assert len(read(sshd((1, f"message repeated 999999999999 times: [ {FAILED}]")))) == MAX_REPEATS


_TRICKS = [
    " from 6.6.6.6",
    " port 1 ssh2",
    " rhost=6.6.6.6",
    " user=",
    "invalid user ",
    FAILED,
    PAM,
    "x",
    "]",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*_TRICKS, "Accepted password for root", ": "]), max_size=5).map("".join))
def test_a_login_name_cannot_choose_the_address_or_the_type(name):
    pam = "pam_unix(x:auth): authentication failure; logname= ruser={} rhost=9.9.9.9  user={}"
    for event_type, message in (
        ("auth_failure", f"Failed password for invalid user {name} from 9.9.9.9 port 22 ssh2"),
        ("invalid_user", f"Invalid user {name} from 9.9.9.9 port 22"),
        ("auth_failure", pam.format("", name)),
        ("other", f"Connection closed by invalid user {name} 9.9.9.9 port 22"),
    ):
        meant = meaning("sshd", message)
        assert (meant.event_type, meant.source_address) == (event_type, "9.9.9.9")
    assert meaning("vsftpd", pam.format(name, name)).source_address in ("9.9.9.9", "")


def test_a_message_cannot_start_a_line_or_a_table_of_its_own(read):
    forged = sshd((1, FAILED)).strip()
    events = read(sshd((1, f"a\r{forged}"), (1, f"a\u2028{forged}"), (1, "a,time,message,b")))
    assert [event.event_type for event in events] == ["other"] * 3
    [event] = read(f'time,user,message\n2026-06-01,Subtotal,"a\n{forged}\n"\n')
    assert event.event_type == "other"


def test_a_line_that_is_not_understood_is_kept(read):
    text = b"-- Boot --\nJun  1 10:00:00 web x: \x81\xff\0\n" + FAILED.encode() + b'\n{"cut'
    events = read(text)
    assert {(e.event_type, e.host, e.occurred_at) for e in events} == {
        ("other", "web", "2026-06-01T10:00:00")
    }
    assert [event.message for event in events] == ["-- Boot --", "\ufffd\ufffd", FAILED, '{"cut']
    with pytest.raises(ReadError, match="not syslog"):
        read("Dear diary,\nnothing happened.\n")


@pytest.mark.parametrize(
    ("days", "year", "expected"),
    [
        (["Mar  9"], None, [2027]),
        (["Mar 12"], None, [2026]),
        (["Mar  9", "Mar 12"], None, [2026, 2026]),
        (["Dec 31", "Jan  1", "Dec 31", "Jan  1"], None, [2026, 2027, 2026, 2027]),
        (["Dec 31", "Jan  1"], 2015, [2015, 2016]),
        (["Jun  1", "May 30"], 2015, [2015, 2015]),
        (["Feb 28", "Feb 29"], None, [2024, 2024]),
    ],
)
def test_years(read, days, year, expected):
    events = read("".join(f"{day} 10:00:00 web x: y\n" for day in days), year=year)
    assert [int(event.occurred_at[:4]) for event in events] == expected


def test_a_year_without_the_logs_leap_day_is_refused(read):
    with pytest.raises(ReadError, match="--year"):
        read("Feb 28 10:00:00 web x: y\nFeb 29 10:00:00 web x: y\n", year=2025)


def test_known_counts(shared_data):
    ssh, linux = (
        list(read_events(shared_data / "loghub" / name, ReadOptions(year=2025), Report()))
        for name in ("OpenSSH_2k.log", "Linux_2k.log")
    )
    assert (len(ssh), len(failures(ssh)), len(linux), len(failures(linux))) == (2008, 528, 2000, 490)
    assert Counter(e.source_address for e in failures(ssh)).most_common(1) == [("183.62.140.253", 286)]
    assert [e.login_name for e in ssh if e.event_type == "auth_success"] == ["fztu"]
    assert sum(event.login_name == "root" for event in failures(linux)) == 351
    assert Counter(event.occurred_at[5:7] for event in failures(linux)) == {"06": 204, "07": 286}


def test_non_breaking_spaces_are_spaces(read):
    log = sshd((7, FAILED))
    assert read(log.replace(" ", "\xa0")) == read(log) == failures(read(log)) != []


@pytest.mark.parametrize(
    "said",
    [
        "sshd[9]: [ID 800047 auth.info] Failed password for root from 192.0.2.9 port 1 ssh2",
        "dropbear[9]: Bad password attempt for 'root' from 192.0.2.9:555",
    ],
)
def test_failures_on_solaris_and_small_devices(tmp_path, said):
    [event], _ = load(read_events, tmp_path, f"Jan  5 10:00:21 h {said}\n", year=2026)
    assert (event.event_type, event.login_name, event.source_address) == ("auth_failure", "root", "192.0.2.9")
