"""The questions written without sight of the planner. Run with -s for the figures."""

import pytest

from tests.questions import blind, held_out

# Missed, and left so that the set stays untuned. The answer says that it found nothing clear.
MISSED = {"How many separate Shell payments are there?"}


@pytest.mark.parametrize("written", [blind, held_out], ids=["blind", "held out"])
def test_nearly_all_are_right_and_no_other_miss_goes_unsaid(ask, written):
    cases = [(person, *case) for person, cases in written.QUESTIONS.items() for case in cases.items()]
    answers = [(turns, ask(person, turns), expected) for person, turns, expected in cases]
    missed = {turns: answer for turns, answer, expected in answers if expected.faults(answer)}
    print(f"{len(cases) - len(missed)} of {len(cases)} right")
    unsaid = {turns: answer.text for turns, answer in missed.items() if not answer.summary.not_applied}
    assert unsaid.keys() <= MISSED, unsaid
    assert len(missed) <= 0.05 * len(cases), list(missed)
