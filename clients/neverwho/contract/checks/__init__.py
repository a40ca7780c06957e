"""Every check of the kit, in the order that they run."""

from neverwho.contract.checks import callers, counts, hostile, identity, locks, twin_worlds, walk, work

CASES = [
    case
    for module in (twin_worlds, walk, counts, callers, identity, hostile, work, locks)
    for case in module.cases
]
