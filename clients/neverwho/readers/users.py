"""Directory users from a table."""

import re
from collections.abc import Iterator
from pathlib import Path

from neverwho.readers.amounts import Amounts
from neverwho.readers.cells import BadRow, Undecided, flag, fold, identifier, shown
from neverwho.readers.columns import EMAILS, Vocabulary
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.records import Records
from neverwho.v1.auth_pb2 import UserChange

MAX_GROUPS = 1000
MAX_CLEARANCE = 1000

# A status can only take access away: other words change nothing.
_GONE = re.compile(
    r"terminated|inactive|disabled|deactivated|deprovisioned|suspended|locked|deleted|left|resigned|retired"
    r"|n|no|false|(?:퇴사|퇴직|탈퇴|정지|비활성)\w?|ausgeschieden|inaktiv|gesperrt|deaktiviert"
)

# These columns grant access, so only names that can mean nothing else are recognised.
USERS = Vocabulary(
    "users",
    {
        "id": "id userid user username login loginid 아이디 사용자 사용자id 계정 benutzer benutzername "
        f"benutzerid | employeeid employeeno 사번 사원번호 직원id personalnummer | {EMAILS}",
        "groups": "groups group 그룹 gruppen gruppe | department departments dept team teams 부서 부서명 "
        "소속 abteilung",
        "clearance": "clearance clearancelevel securitylevel 보안등급 인가등급 열람등급 접근등급 freigabe "
        "freigabestufe sicherheitsstufe",
        "admin": "admin isadmin 관리자여부",
        "disabled": "disabled isdisabled inactive 비활성 비활성화 deaktiviert gesperrt",
        "active": "active isactive enabled 활성 aktiv",
        "status": "status accountstatus employmentstatus 상태 계정상태 재직상태 재직구분 재직여부",
    },
    required=[["id"]],
    never_guessed=["id", "groups", "clearance", "admin"],
)


def read_users(path: Path, options: ReadOptions, report: Report) -> Iterator[UserChange]:
    """A column that is absent changes nothing. An empty cell of groups or clearance grants nothing."""
    records = Records(path, options, report, USERS)
    for field in ("groups", "clearance"):
        if field not in records:
            report.note(f"No column was read as the {field}; name one with --map {field}=COLUMN.")
    amounts = Amounts(options.decimal, lambda: records.column("clearance"), whole=lambda: False)
    users: dict[str, tuple[int, UserChange]] = {}
    for line, cells in records.rows(*USERS.names):
        try:
            user = _user(records, amounts, *cells)
            first, earlier = users.setdefault(user.id, (line, user))
            if earlier != user:
                raise BadRow(f"{shown(user.id)} is also on line {first}, with other values")
        except (BadRow, Undecided) as error:
            records.refuse(line, error)
        else:
            if earlier is user:
                yield user


def _user(
    records: Records,
    amounts: Amounts,
    name: str,
    groups: str,
    clearance: str,
    admin: str,
    disabled: str,
    active: str,
    status: str,
) -> UserChange:
    is_active, is_disabled = flag(active, "active"), flag(disabled, "disabled")
    if is_active is not None:
        is_disabled = is_disabled or not is_active
    if _GONE.fullmatch(fold(status)):
        is_disabled = True
    user = UserChange(id=identifier(name, "the id"), admin=flag(admin, "admin"), disabled=is_disabled)
    if not user.id:
        raise BadRow("it has no id")
    if "groups" in records:
        parts = re.split(r"[;,|\n]", groups.strip().removeprefix("[").removesuffix("]"))
        names = dict.fromkeys(identifier(part.strip().strip("'\""), "the group", 64) for part in parts)
        user.groups.SetInParent()
        user.groups.names.extend(filter(None, names))
        if len(user.groups.names) > MAX_GROUPS:
            raise BadRow(f"it has more than {MAX_GROUPS:,} groups")
    if "clearance" in records:
        number = amounts.read[clearance]
        if number and number.value not in range(MAX_CLEARANCE + 1):
            raise BadRow(f"the clearance {shown(clearance)} is not a whole number from 0 to {MAX_CLEARANCE}")
        user.clearance = int(number.value) if number else 0
    return user
