"""What a log message means.

Whoever tries to log in chooses the login name, and may put anything in it. So each pattern
is tied to a program and to both ends of the message, and takes the address from the end
that the name cannot reach.
"""

import re
from typing import NamedTuple

PAM_VOICE = 2


class Meaning(NamedTuple):
    event_type: str
    login_name: str = ""
    source_address: str = ""
    # One failed attempt may be told by the program (0), by sshd quoting PAM (1), by pam_unix (2)
    # and by another PAM module (3). The lowest that tells it is counted.
    voice: int = 0
    # PAM runs in a process of its own for this attempt, so process ids do not tie its lines together.
    forked: bool = False


_FROM = r" from (?P<address>\S+)"
_PORT = r" port \d+(?: ssh[12])?"
_SSHD = (
    ("auth_failure", 0, rf"Failed (?:password|(?P<forked>keyboard-interactive)\S*) for "
     rf"(?:invalid user |illegal user )?(?P<login>.*){_FROM}(?:{_PORT})?"),
    ("auth_failure", 1, rf"(?P<forked>error): PAM: (?:Authentication failure|authentication error"
     r"|User not known to the underlying authentication module) for "
     rf"(?:illegal user )?(?P<login>.*){_FROM}"),
    ("auth_success", 0, rf"Accepted \S+ for (?P<login>\S+){_FROM}(?: .*)?"),
    ("invalid_user", 0, rf"(?:Invalid|Illegal) user (?P<login>.*){_FROM}(?: port \d+)?"),
    ("other", 0, r"(?:Failed none|error: maximum authentication attempts exceeded) for (?:invalid user )?"
     rf"(?P<login>.*){_FROM}{_PORT}(?: \[preauth\])?"),
    ("other", 0, r"(?:Connection (?:closed|reset) by|Disconnected from) (?:authenticating |invalid )?user "
     r"(?P<login>.*) (?P<address>\S+) port \d+(?: \[preauth\])?"),
    ("other", 0, r"(?:error: )?(?:Received disconnect from|Did not receive identification string from"
     r"|Connection (?:closed by|reset by|from)|Disconnected from) "
     r"(?P<address>[\d.]+|[\da-f]*:[\da-f:.]*[\da-f])(?:[: ].*)?"),
)  # fmt: skip
_ACCOUNTS = (
    ("account_change", 0, r"new (?:user|account): name=(?P<login>[^,]*).*"),
    ("account_change", 0, r"(?:delete|add|change|lock|unlock) (?:user )?[`'](?P<login>[^']*)'.*"),
    ("account_change", 0, r"(?:new group|group added|removed group|group '|user \S+ (?:added|removed) by).*"),
)
_BY_PROGRAM = {
    "sshd": _SSHD,
    "dropbear": (
        ("auth_failure", 0, r"Bad password attempt for '(?P<login>.*)' from (?P<address>\S+):\d+"),
        ("auth_success", 0, r"\w+ auth succeeded for '(?P<login>[^']*)' (?:.* )?from (?P<address>\S+):\d+"),
    ),
    "sudo": (
        ("other", 0, r"(?P<login>\S+) : (?:\d+ incorrect password|user NOT|command not|a password is).*"),
        ("privilege_use", 0, r"(?P<login>\S+) : (?:TTY|PWD|HOST)=.*"),
    ),
    "su": (
        ("auth_failure", 0, r"FAILED (?:SU \(to (?P<login>\S+)\)|su for (?P<name>\S+)) .*"),
        ("privilege_use", 0, r"(?:\(to \S+\)|Successful su for \S+ by) (?P<login>\S+)(?: .*)?"),
    ),
    "login": (
        ("auth_failure", 0, r"FAILED LOGIN \(\d+\) on '[^']*'(?: from '(?P<address>[^']*)')?"
         r" FOR '(?P<login>.*)',.*"),
        ("auth_failure", 0, r"FAILED LOGIN \d+ FROM (?P<address>\S+) FOR (?P<login>[^,]*),.*"),
        ("auth_success", 0, r"(?:(?P<login>ROOT) LOGIN +(?:on|ON) .*|LOGIN ON \S+ BY (?P<name>\S+).*)"),
    ),
    "kernel": (
        ("firewall_block", 0, r"(?=.{0,80}?(?i:block|drop|reject|den[yi]).{0,40}?IN=)"
         r".{0,300}? SRC=(?P<address>\S+) .*"),
    ),
    **dict.fromkeys(("useradd", "userdel", "usermod", "groupadd", "groupdel", "gpasswd"), _ACCOUNTS),
}  # fmt: skip
_PATTERNS = {
    program: [(kind, voice, re.compile(pattern, re.S)) for kind, voice, pattern in patterns]
    for program, patterns in _BY_PROGRAM.items()
}
# A table of events may not name the program.
_PATTERNS[""] = _PATTERNS["sshd-session"] = _PATTERNS["sshd-auth"] = _PATTERNS["sshd"]

_PAM = re.compile(r"(pam_\w+)\([^()]*\): ")
_PAM_OTHER = re.compile(r"(session opened|session closed|password changed) for (?:user )?([^\s(]+)")
_PAM_TYPES = {"session opened": "session_open", "session closed": "session_close"}
_MAX_READ = 4096


def meaning(program: str, message: str) -> Meaning:
    """`program` is as logged: sshd, /usr/sbin/sshd, or the older sshd(pam_unix)."""
    if len(message) > _MAX_READ:
        return Meaning("other")
    name, _, module = program.rpartition("/")[2].lower().rstrip(")").partition("(")
    message = message.strip()
    if prefix := _PAM.match(message):
        return _pam(name, prefix[1], message[prefix.end() :])
    if module.startswith("pam_") or message.startswith("authentication failure; logname="):
        return _pam(name, module or "pam_unix", message)
    for event_type, voice, pattern in _PATTERNS.get(name, ()):
        if found := pattern.fullmatch(message):
            parts = found.groupdict("")
            login = parts.get("login") or parts.get("name", "")
            login = "root" if (name, login) == ("login", "ROOT") else login
            return Meaning(event_type, login, parts.get("address", ""), voice, bool(parts.get("forked")))
    return Meaning("other")


def _pam(program: str, module: str, message: str) -> Meaning:
    if found := _PAM_OTHER.match(message):
        return Meaning(_PAM_TYPES.get(found[1], "account_change"), found[2])
    if message != "authentication failure" and not message.startswith("authentication failure;"):
        return Meaning("other")
    # The name can stand before the address (ruser) and after it (user). Only sshd never fills ruser.
    before, _, rest = message.partition(" rhost=")
    address, _, after = rest.partition(" ")
    login = (after if rest else before).partition("user=" if rest else " user=")[2]
    if " rhost=" in rest and not program.startswith("sshd"):
        address = login = ""
    return Meaning("auth_failure", login, address, PAM_VOICE + (module != "pam_unix"))
