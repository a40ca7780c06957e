"""Runs cases, and reports on them as JSON and as JUnit XML."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal
from xml.etree import ElementTree

from neverwho.contract.cases import Broken, Case, Skipped
from neverwho.contract.kit import Kit

Status = Literal["passed", "failed", "skipped"]

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Result:
    name: str
    about: str
    status: Status
    # Why it failed or was skipped.
    detail: str
    seconds: float


def run(case: Case, kit: Kit) -> Result:
    """A check that cannot finish has failed."""
    status: Status = "passed"
    detail, started = "", time.monotonic()
    try:
        case.check(kit)
    except Skipped as reason:
        status, detail = "skipped", str(reason)
    except Broken as broken:
        status, detail = "failed", str(broken)
    except Exception as error:
        status, detail = "failed", f"the check could not finish: {type(error).__name__}: {error}"
    return Result(case.name, case.about, status, detail, round(time.monotonic() - started, 3))


def counts(results: Sequence[Result]) -> dict[str, int]:
    counted = Counter[str](result.status for result in results)
    return {status: counted[status] for status in ("passed", "failed", "skipped")}


def as_json(results: Sequence[Result], seed: int) -> dict[str, object]:
    return {**counts(results), "seed": seed, "cases": [asdict(result) for result in results]}


def as_junit(results: Sequence[Result]) -> bytes:
    counted, suites = counts(results), ElementTree.Element("testsuites")
    totals = {
        "tests": len(results),
        "failures": counted["failed"],
        "skipped": counted["skipped"],
        "errors": 0,
    }
    suite = ElementTree.SubElement(
        suites,
        "testsuite",
        {name: str(count) for name, count in totals.items()},
        name="neverwho",
        time=f"{sum(result.seconds for result in results):.3f}",
    )
    for result in results:
        group = f"neverwho.{result.name.partition('.')[0]}"
        case = ElementTree.SubElement(
            suite, "testcase", classname=group, name=result.name, time=str(result.seconds)
        )
        if result.status != "passed":
            tag = "failure" if result.status == "failed" else "skipped"
            ElementTree.SubElement(case, tag, message=_NOT_IN_XML.sub("\ufffd", result.detail))
    ElementTree.indent(suites)
    document: bytes = ElementTree.tostring(suites, "utf-8", xml_declaration=True)
    return document
