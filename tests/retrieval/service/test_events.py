"""Loading, querying and erasing security events."""

import random

import pytest

from neverwho.common.errors import Refusal
from tests.retrieval.service.harness import DEV, EVERYONE, HR, event


async def count(who, **fields):
    return (await who.call("QueryEvents", **fields)).matched_count


async def groups(who, group_by, **fields):
    reply = await who.call("QueryEvents", group_by=group_by, **fields)
    return [(group.key, group.count) for group in reply.groups]


async def test_equal_events_in_a_load_all_count_and_a_second_load_adds_only_what_is_new(admin):
    same, later = event(), event("2026-06-21T10:00:00")
    assert await admin.load((EVERYONE, [same, same]), (EVERYONE, [same])) == (3, 0, 0)
    assert await admin.load((EVERYONE, [same] * 3)) == (0, 0, 3)
    assert await admin.load((EVERYONE, [event("2026-06-20T01:00:00Z"), later])) == (1, 0, 1)
    assert await admin.load((EVERYONE, [same] * 4)) == (1, 0, 3)
    reply = await admin.call("QueryEvents")
    assert reply.matched_count == len({row.id for row in reply.events}) == 5


async def test_loading_again_under_another_label_moves_the_events(admin):
    await admin.load((EVERYONE, [event()]))
    assert await admin.load((HR, [event()])) == (0, 1, 0)
    assert (await count(admin), await count(admin.user("lee", "hr"))) == (0, 1)
    assert [use.access.groups for use in (await admin.call("ListLabels")).labels] == [["hr"]]


async def test_ids_do_not_show_how_many_equal_events_are_hidden(admin):
    await admin.load((EVERYONE, [event()] * 2))
    before = await admin.call("QueryEvents")
    for hidden in ({"groups": [f"g{n}"]} for n in range(6)):
        await admin.load((hidden, [event()] * 3), (EVERYONE, [event()] * 2))
        assert await admin.call("QueryEvents") == before


async def test_a_failed_load_changes_nothing(admin):
    good = (EVERYONE, [event()])
    for batches, end in [
        ([good], False),
        ([good, ({}, [event()])], True),
        ([good, (HR, [event("soon")])], True),
    ]:
        with pytest.raises(Refusal) as raised:
            await admin.load(*batches, end=end)
        assert raised.value.reason == "INVALID_REQUEST"
    assert await count(admin) == 0
    assert await admin.load() == (0, 0, 0)
    assert await admin.load(good) == (1, 0, 0)


async def test_each_condition_narrows_and_days_are_the_tenants(admin):
    rows = [
        event("2026-06-19T23:59:59", login_name="root", source_address="10.0.0.1"),
        event("2026-06-19T15:00:00Z", host="WEB", program="sshd", source_address="10.0.0.11"),
        event("2026-06-20T23:59:59", host="db", event_type="auth_success", message="100% 로그인 성공"),
    ]
    await admin.load((EVERYONE, rows), (HR, [event(host="payroll"), event(login_name="root")]))
    for fields, expected in [
        ({}, 3),
        ({"event_type": "auth_failure"}, 2),
        ({"host": "Web"}, 2),
        ({"host": "payroll"}, 0),
        ({"host": " "}, 0),
        ({"host": "web", "login_name": "ROOT"}, 1),
        ({"source_address": "10.0.0.1"}, 1),
        ({"date_from": "2026-06-20", "date_to": "2026-06-20"}, 2),
        ({"date_to": "2026-06-19"}, 1),
        ({"since": "2026-06-20T00:00", "before": "2026-06-20T23:59:59"}, 1),
        ({"text": "SSHD"}, 1),
        ({"text": "%"}, 1),
        ({"text": "로그인성공"}, 1),
    ]:
        reply = await admin.call("QueryEvents", **fields)
        assert (reply.matched_count, len(reply.events)) == (expected, expected), fields
    assert await groups(admin, "host") == [("WEB", 2), ("db", 1)]
    assert await groups(admin, "day") == [("2026-06-20", 2), ("2026-06-19", 1)]
    assert await groups(admin, "event_type", host="db") == [("auth_success", 1)]
    assert await groups(admin, "login_name", host="none") == []
    [oldest] = (await admin.call("QueryEvents", sort="oldest", page_size=1)).events
    assert (oldest.occurred_at, oldest.login_name) == ("2026-06-19T23:59:59+09:00", "root")


@pytest.mark.parametrize("sort", ["newest", "oldest"])
async def test_pages_merge_labels_in_order_with_no_event_twice(admin, sort):
    rows = [event(f"2026-06-20T10:00:{n // 3:02}", host=f"h{n % 2}") for n in range(45)]
    await admin.load((EVERYONE, rows[::2]), (DEV, rows[1::2]), (HR, [event(host="hidden")]))
    kim, listed, token = admin.user("kim", "dev"), [], ""
    while token or not listed:
        page = await kim.call("QueryEvents", sort=sort, page_size=7, page_token=token)
        listed, token = [*listed, *page.events], page.next_page_token
    assert listed == list((await kim.call("QueryEvents", sort=sort, page_size=50)).events)
    assert len({row.id for row in listed}) == 45
    times = [row.occurred_at for row in listed]
    assert times == sorted(times, reverse=sort == "newest")


async def test_a_name_that_folding_makes_very_long_is_stored_and_found(admin):
    name = "".join(
        random.Random(0).choices([chr(code) for code in range(0x3300, 0x3358)] + ["\ufdfa"] * 9, k=256)
    )
    assert await admin.load((EVERYONE, [event(login_name=name), event()])) == (2, 0, 0)
    assert await count(admin, login_name=name) == 1


async def test_totals_cover_the_groups_that_are_not_listed(admin):
    await admin.load((EVERYONE, [event(source_address=f"10.0.0.{min(n, 59)}") for n in range(70)]))
    reply = await admin.call("QueryEvents", group_by="source_address")
    assert (reply.matched_count, reply.group_count, len(reply.groups)) == (70, 60, 50)
    assert (reply.groups[0].key, reply.groups[0].count) == ("10.0.0.59", 11)


async def test_erasure_takes_what_meets_every_condition_under_any_label(admin):
    rows = [event(login_name="kim"), event(host="db", login_name="kim"), event("2020-01-01"), event()]
    await admin.load((HR, rows))

    async def erase(**fields):
        return (await admin.call("EraseRetrieval", **fields)).erased

    with pytest.raises(Refusal, match="blank"):
        await erase(login_name=" ")
    assert await erase(host="DB", login_name="kim") == 1
    assert await erase(login_name="kim") == 1
    assert await erase(before="2021-01-01") == 1
    assert await count(admin.user("lee", "hr")) == 1
    assert await erase(host="web") == 1
    assert not (await admin.call("ListLabels")).labels
