import pytest

from neverwho.readers.customers import read_customers
from neverwho.readers.errors import ReadError
from neverwho.readers.users import read_users
from tests.readers.files import load


@pytest.mark.parametrize(
    "text",
    [
        '고객ID,이름,등급,포인트\n007,Ann Lee,VIP,"1,200"\n,Nobody,,\n',
        "Customer;Acme\nid;email;first_name;last_name;tier;points\n007;a@x;Ann;Lee;VIP;1200\n;;No;Body;;\n",
    ],
)
def test_customers(tmp_path, text):
    [row], report = load(read_customers, tmp_path, text)
    assert (row.owner, row.profile.name, row.profile.grade, row.profile.points) == (
        "007",
        "Ann Lee",
        "VIP",
        "1200",
    )
    assert report.without_owner == 1


def test_an_empty_cell_grants_nothing_and_an_absent_column_changes_nothing(tmp_path):
    (ann, bob), _ = load(
        read_users, tmp_path, 'id,groups,clearance,active\nann,"dev; hr,dev",2.0,no\nbob,,,\n'
    )
    assert (list(ann.groups.names), ann.clearance, ann.disabled) == (["dev", "hr"], 2, True)
    assert [field.name for field, _ in bob.ListFields()] == ["id", "groups", "clearance"]
    assert (list(bob.groups.names), bob.clearance) == ([], 0)
    [cat], _ = load(read_users, tmp_path, '{"id": "cat", "groups": ["a", "b"], "admin": true, "level": 9}')
    assert (list(cat.groups.names), cat.admin, cat.HasField("clearance")) == (["a", "b"], True, False)


@pytest.mark.parametrize(
    "row", ["bob,high,", "bob,1.5,", "bob,-1,", "bob,1001,", "bob,1,maybe", ",1,", "ann,3,"]
)
def test_a_doubtful_user_is_refused(tmp_path, row):
    with pytest.raises(ReadError, match="line 3"):
        load(read_users, tmp_path, f"id,clearance,admin\nann,1,no\n{row}\n")
