from tests.conftest import Command


def assert_only_the_naive_search_leaks(report):
    crowded, *others = report["queries"]
    assert (len(crowded["naive"]["after"]), len(crowded["neverwho"]["after"])) == (0, 10)
    for query in report["queries"]:
        assert query["naive"]["before"] == query["neverwho"]["before"] == query["neverwho"]["after"]
        assert not query["neverwho"]["scores_changed"]
    assert any(query["naive"]["moved"] for query in others)


def test_compare_uses_the_running_stack(stack):
    assert_only_the_naive_search_leaks(Command().json("compare"))


def test_compare_starts_a_stack_if_there_is_none(tmp_path):
    done = Command(NEVERWHO_HOME=str(tmp_path)).run("compare")
    assert done.returncode == 0, done.stderr
    assert "naive: 0 of 10 results. neverwho: 10 of 10 results, nothing changed." in done.stdout
    assert list(tmp_path.iterdir()) == []
