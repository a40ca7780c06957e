import json
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neverwho.llm_gateway import periods

# A Thursday.
NOW = datetime(2026, 6, 25, 15, 30, tzinfo=ZoneInfo("Asia/Seoul"))

DAYS = {
    "today|오늘": "06-25 06-25",
    "yesterday|어제|1 day ago|하루 전": "06-24 06-24",
    "the day before yesterday|그저께|이틀 전|2일 전": "06-23 06-23",
    "this week|이번 주|금주": "06-22 06-28",
    "last week|지난주|저번 주|the week of June 17": "06-15 06-21",
    "last weekend|the weekend|지난 주말": "06-20 06-21",
    "last Thursday|지난주 목요일": "06-18 06-18",
    "Friday|금요일": "06-19 06-19",
    "this month|this_month|이번달|이달|June|6월|2026-06": "06-01 06-30",
    "last month|지난달|전월|in May|5월 한 달|last May|지난 5월": "05-01 05-31",
    "two months ago|지지난달|두 달 전|the month before last": "04-01 04-30",
    "December|12월|작년 12월|Dec 2025|25년 12월": "2025-12-01 2025-12-31",
    "last June|this month last year|작년 6월": "2025-06-01 2025-06-30",
    "last quarter|Q1|1분기|2026Q1": "01-01 03-31",
    "H1|올 상반기|the first half of 2026": "01-01 06-30",
    "last year|작년|지난해|2025|2025년": "2025-01-01 2025-12-31",
    "the past 3 months|최근 3개월|지난 석 달|3개월간": "03-25 06-25",
    "the past week|최근 일주일|last 7 days": "06-18 06-25",
    "since March|3월부터|3월 이후": "03-01 06-25",
    "by the end of March|3월 말까지": "None 03-31",
    "the first of May|May first": "05-01 05-01",
    "between the 1st and 10th|월초": "06-01 06-10",
    "the second week|둘째 주": "06-08 06-14",
    "the last 2-3 months|최근 2~3개월": "03-25 06-25",
    "last Sat": "06-20 06-20",
    "4~5월|4-5월|4,5월": "04-01 05-31",
    "two weekends ago|지지난 주말": "06-13 06-14",
    "since Christmas": "2025-12-25 06-25",
    "before March|3월 이전": "None 02-28",
    "June 3 to 9|3-9 June|6월 3일부터 9일까지|between June 3 and June 9|from 3 to 9 this month|"
    "6/3~6/9": "06-03 06-09",
    "from November to February|11월부터 2월까지|November to February 2026": "2025-11-01 02-28",
    "after June 2 and before June 10|6월 3일 이후 6월 10일 이전": "06-03 06-09",
    "the 30th|30일": "05-30 05-30",
    "February 29": "2024-02-29 2024-02-29",
    "the first half of June|the first 15 days of June|6월 첫 15일": "06-01 06-15",
    "the second half of May": "05-16 05-31",
    "the last 3 months of 2025|2025년 마지막 3개월": "2025-10-01 2025-12-31",
    "the last day of April|4월 말일|4월 마지막 날|4/30/26": "04-30 04-30",
    "2 weeks starting May 20|5월 20일부터 2주 동안": "05-20 06-02",
    "in the spring|last spring|올봄에": "03-01 05-31",
    "last winter|지난 겨울에": "2025-12-01 02-28",
    "a few days ago|the other day|며칠 전": "06-18 06-25",
    "early May|5월 초": "05-01 05-10",
    "2026-05-04|2026.5.4|20260504|May 4th, 2026|4 May|5/4|2026년 5월 4일|지난달 4일": "05-04 05-04",
}
MOMENTS = {
    "last night|어젯밤|어제 밤": ("06-24T18:00:00", "06-25T06:00:00"),
    "past 3 hours|최근 3시간": ("06-25T12:30:00", None),
    "this morning|오늘 오전": ("06-25T00:00:00", "06-25T12:00:00"),
    "yesterday from 2pm to 4pm|어제 오후 2시부터 4시까지": ("06-24T14:00:00", "06-24T16:00:00"),
    "yesterday after 10pm|after 10pm yesterday|어제 22시 이후": ("06-24T22:00:00", "06-25T00:00:00"),
}


def each(table):
    return [(name, value) for names, value in table.items() for name in names.split("|")]


@pytest.mark.parametrize(("name", "days"), each(DAYS))
def test_a_name_resolves_towards_the_past(name, days):
    period = periods.resolve(name, NOW)
    assert f"{period.first} {period.last}".replace("2026-", "") == days


@pytest.mark.parametrize(("name", "ends"), each(MOMENTS))
def test_a_part_of_a_day_has_moments(name, ends):
    arguments = periods.resolve(name, NOW).arguments(moments=True)
    assert (arguments["since"][5:], arguments.get("before", "")[5:] or None) == ends


@pytest.mark.parametrize(
    "name",
    [
        "",
        "C013",
        "February 30",
        "the first half of",
        "the last 3 days of",
        "26/06/20",
        "this time last year",
        "13월",
        "last month except Sundays",
        "May and June",
        "June 9 to June 3, 2025 or so",
    ],
)
def test_what_is_not_one_period_resolves_to_nothing(name):
    assert periods.resolve(name, NOW) is None


@pytest.mark.parametrize(
    "sentence",
    [
        "May I see my last order?",
        "이 주소로 보낸 이번 주문",
        "어느 조항에 해당해?",
        "late fees at night",
        "20 dollars",
        "db-01 일별",
        "how much was the summer dress",
        "봄동에 쓴 돈",
    ],
)
def test_ordinary_words_are_not_periods(sentence):
    assert periods.find(sentence, NOW) == []


@pytest.mark.parametrize(
    ("sentence", "firsts"),
    [
        ("this month against last", [date(2026, 6, 1), date(2026, 5, 1)]),
        ("compare March to April", [date(2026, 3, 1), date(2026, 4, 1)]),
        ("In 2025, what did I spend in March?", [date(2025, 3, 1)] * 2),
        ("May and June 2025", [date(2025, 5, 1), date(2025, 6, 1)]),
        ("작년 5월과 6월 지출", [date(2025, 5, 1), date(2025, 6, 1)]),
    ],
)
def test_a_sentence_may_name_several(sentence, firsts):
    assert [found.period.first for found in periods.find(sentence, NOW)] == firsts


def test_seasons_follow_the_time_zones_hemisphere():
    summer = periods.resolve("last summer", NOW.replace(tzinfo=ZoneInfo("Australia/Sydney")))
    assert (summer.first, summer.last) == (date(2025, 12, 1), date(2026, 2, 28))


WORDS = [word for names in (*DAYS, *MOMENTS) for word in names.replace("|", " ").split()] + [
    "0",
    "99",
    "9999",
    "-",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=7), st.sampled_from([" ", ""]))
def test_periods_in_any_text_are_in_order_and_apart(words, space):
    end = 0
    for found in periods.find(space.join(words), NOW):
        assert end <= found.start < found.end
        end = found.end
        if found.period and found.period.first and found.period.last:
            assert found.period.first <= found.period.last


@pytest.mark.parametrize(("language", "least"), [("en", 138), ("ko", 77)])
def test_agreement_with_recognizers_text(shared_data, language, least):
    """The labels end a named period on the day after it and a range on its last day; either is taken."""
    agreed = 0
    for case in json.loads((shared_data / f"date-expressions/date-periods-{language}.json").read_text()):
        period = periods.resolve(case["expression"], datetime.fromisoformat(case["reference_date"][:10]))
        if period and period.last and str(period.first) == case["start"][:10]:
            agreed += case["end"][:10] in (str(period.last), str(period.last + timedelta(days=1)))
    assert agreed >= least
