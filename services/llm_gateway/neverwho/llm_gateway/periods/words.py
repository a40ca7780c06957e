"""The words of periods, each with its number."""


def _table(*rows: str, start: int = 0) -> dict[str, int]:
    return {word: value for value, row in enumerate(rows, start) for word in row.split()}


def any_of(words: dict[str, int]) -> str:
    return "|".join(r" ?".join(word.split("_")) for word in sorted(words, key=len, reverse=True))


def value_of(words: dict[str, int], text: str) -> int:
    if text in words:
        return words[text]
    plain = text.replace(" ", "")
    return int(plain) if plain.isdigit() else next(v for w, v in words.items() if w.replace("_", "") == plain)


# fmt: off
MONTHS = _table(
    "january jan", "february feb febuary", "march mar", "april apr", "may", "june jun", "july jul",
    "august aug",
    "september sept sep", "october oct", "november nov", "december dec", start=1)
SPELT_MONTHS = _table(
    "일월", "이월", "삼월", "사월", "오월", "유월", "칠월", "팔월", "구월", "시월", "십일월", "십이월",
    start=1)
WEEKDAYS = _table(
    "monday mon 월요일 월욜", "tuesday tues tue 화요일 화욜", "wednesday wed 수요일 수욜",
    "thursday thurs thur thu 목요일 목욜",
    "friday fri 금요일 금욜", "saturday 토요일 토욜", "sunday 일요일 일욜")
COUNTS = _table(
    "a an one 한 일", "two couple_of a_couple_of couple 두 이", "three few a_few 세 석 삼 몇", "four 네 넉",
    "five 다섯", "six 여섯 육", "seven 일곱", "eight 여덟", "nine 아홉", "ten 열", "eleven", "twelve 열두",
    start=1,
) | {"fourteen": 14, "fifteen": 15, "twenty": 20, "thirty": 30, "sixty": 60, "ninety": 90}
DAY_COUNTS = _table("하루", "이틀", "사흘 며칠", "나흘", "닷새", start=1) | {"열흘": 10, "보름": 15}
ORDINALS = _table(
    "first 1st 첫 첫째 첫_번째", "second 2nd 둘째 두_번째", "third 3rd 셋째 세_번째",
    "fourth 4th 넷째 네_번째",
    "fifth 5th 다섯째", start=1) | {"last": -1, "final": -1, "마지막": -1}
STEPS = _table(
    "지지난 저저번 전전", "last previous prior prev lst 지난 저번 전", "this current 이번 요번 이 금",
    "next coming upcoming 다음 다가오는", "다다음", start=-2)
NAMED_DAYS = _table(
    "그끄저께 그끄제", "the_day_before_yesterday day_before_yesterday 그저께 그제 엊그제",
    "yesterday yday 어제 어저께 전일",
    "today 오늘 금일", "tomorrow 내일", start=-3)
NAMED_YEARS = _table("재작년", "작년 전년 전년도 작년도", "올_해 금년 올_한_해 ytd year_to_date", "내년",
    start=-2)
THIRDS = _table("early beginning_of start_of 초 초순 초반 상순", "mid middle_of 중순 중반",
    "late end_of 말 하순 후반")
SEASONS = _table("spring 봄", "summer 여름", "autumn fall 가을", "winter 겨울")
SOUTHERN_ZONES = (
    "Australia", "Pacific/Auckland", "Africa/Johannesburg", "America/Argentina", "America/Sao_Paulo",
    "America/Santiago", "America/Montevideo")
HOURS = {
    "새벽": (0, 6), "morning": (0, 12), "아침": (0, 12), "오전": (0, 12), "afternoon": (12, 18),
    "오후": (12, 24),
    "evening": (18, 24), "저녁": (18, 24), "night": (18, 30), "밤": (18, 30)}
# Minutes, days or months in each unit.
UNITS = {
    "minute": (1, 0, 0), "min": (1, 0, 0), "분": (1, 0, 0), "hour": (60, 0, 0), "hr": (60, 0, 0),
    "h": (60, 0, 0),
    "시간": (60, 0, 0), "day": (0, 1, 0), "d": (0, 1, 0), "일": (0, 1, 0), "week": (0, 7, 0), "wk": (0, 7, 0),
    "주일": (0, 7, 0), "주": (0, 7, 0), "fortnight": (0, 14, 0), "month": (0, 0, 1), "mo": (0, 0, 1),
    "개월": (0, 0, 1), "달": (0, 0, 1), "quarter": (0, 0, 3), "분기": (0, 0, 3), "반년": (0, 0, 6),
    "year": (0, 0, 12), "yr": (0, 0, 12), "년": (0, 0, 12), "해": (0, 0, 12), "decade": (0, 0, 120)}
# fmt: on
