"""Customers' profiles from a table."""

from collections.abc import Iterator
from pathlib import Path

from neverwho.readers.amounts import Amounts, decimal_text
from neverwho.readers.cells import BadRow, Undecided, identifier, plain, text
from neverwho.readers.columns import EMAILS, OWNER_IDS, Vocabulary
from neverwho.readers.options import ReadOptions, Report
from neverwho.readers.records import Records
from neverwho.v1.orders_admin_pb2 import OwnedProfile
from neverwho.v1.orders_pb2 import Profile

CUSTOMERS = Vocabulary(
    "customers",
    {
        "owner": f"{OWNER_IDS} | id 아이디 | {EMAILS} customer user username 고객 kunde",
        "first_name": "firstname givenname namefirstname vorname",
        "last_name": "lastname surname familyname namelastname nachname",
        "name": "name customername fullname displayname membername 이름 고객명 성명 회원명 고객이름 "
        "kundenname customer 고객 kunde",
        "grade": "grade tier membership membershipgrade membershiplevel membershiptier loyaltytier level "
        "rank 등급 회원등급 고객등급 멤버십 멤버십등급 stufe kundenstufe kundengruppe",
        "points": "points point loyaltypoints rewardpoints pointbalance pointsbalance mileage 포인트 "
        "보유포인트 적립포인트 잔여포인트 적립금 마일리지 punkte bonuspunkte treuepunkte punktestand",
    },
    required=[["owner"], ["name", "first_name", "last_name", "grade", "points"]],
    never_guessed=["owner"],
    patterns=[
        (
            "grade",
            r"(?:loyalty|member|membership|customer|vip)(?:status|level|tier|grade)|(?:멤버십|현재)등급",
        ),
        ("points", r"(?:reward|loyalty|available|current)s?points?(?:balance)?"),
        ("points", r"(?:사용가능|가용|보유|현재)?(?:포인트|적립금|마일리지)(?:p|점|잔액)?"),
    ],
    dialects=[("vorname", "name", "nachname")],
)


def read_customers(path: Path, options: ReadOptions, report: Report) -> Iterator[OwnedProfile]:
    records = Records(path, options, report, CUSTOMERS)
    amounts = Amounts(options.decimal, lambda: records.column("points"), whole=lambda: True)
    rows = records.rows("owner", "name", "first_name", "last_name", "grade", "points")
    for line, (owner, name, first, last, grade, points_cell) in rows:
        try:
            if not (owner := identifier(owner, "the owner")):
                report.without_owner += 1
                continue
            points = amounts.read[points_cell.strip().removesuffix("점").removesuffix("P")]
            profile = Profile(
                name=text(name.strip() or f"{first.strip()} {last.strip()}", "the name", 256),
                grade=text(plain(grade), "the grade", 64),
                points=decimal_text(points.value) if points else "",
            )
        except (BadRow, Undecided) as error:
            records.refuse(line, error)
        else:
            yield OwnedProfile(owner=owner, profile=profile)
