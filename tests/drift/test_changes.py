import random

import pytest

import gpuop
from gpuop import Field, Table, Variant
from support import load


def table(*variants):
    return Table(name="T", variants=tuple(Variant(*v) if type(v) is tuple else v for v in variants))


def findings(old, new):
    return [(c.change, c.name, c.old, c.new, c.breaking) for c in gpuop.diff(old, new)]


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ([("B", 1), ("A", 0)], []),
        ([("A", 0), ("B", 1), ("C", 2)], [("added", "C", None, 2, False)]),
        ([("A", 0)], [("removed", "B", 1, None, True)]),
        ([("A", 0), ("B", 5)], [("renumbered", "B", 1, 5, True)]),
        ([("A", 0), ("C", 1)], [("renamed", "B", "B", "C", True)]),
        ([("A", 0), ("C", 1, ("B",))], [("renamed", "B", "B", "C", False)]),
        ([("A", 0), ("B", 1, ("C",))], [("aliased", "C", None, "B", False)]),
        ([("A", 0), ("b", 1)], [("renamed", "B", "B", "b", True)]),
        (
            [("A", 0), Variant("B", 1, fields=(Field("x", "u8"),))],
            [("fields-changed", "B", "", "x:u8", True)],
        ),
    ],
)
def test_each_kind_of_change(new, expected):
    assert findings(table(("A", 0), ("B", 1)), table(*new)) == expected


def test_dropped_alias_breaks():
    assert findings(table(("A", 0, ("B",))), table(("A", 0))) == [("removed", "B", 0, None, True)]


def test_old_number_that_now_means_another_variant():
    changes = gpuop.diff("Cmma@0.8.1", "Cmma@0.10.0")
    assert [(c.name, c.old, c.new, c.now_means) for c in changes if c.breaking] == [
        ("ExecuteManual", 7, 9, "LoadMatrix"),
        ("ExecuteScaled", 8, 10, "StoreMatrix"),
    ]


def test_count_that_moves_with_an_append_does_not_break(write):
    old = write("old.h", "enum Op { OP_A, OP_B, OP_COUNT };")
    new = write("new.h", "enum Op { OP_A, OP_B, OP_C, OP_COUNT };")
    assert findings(old, new) == [
        ("renumbered", "OP_COUNT", 2, 3, False),
        ("added", "OP_C", None, 2, False),
    ]


@pytest.mark.parametrize(("old", "new", "count"), [("8.6", "10.0", 40), ("10.16", "11.0", 19)])
def test_tensorrt_s_major_releases_renumber(old, new, count):
    changes = findings(f"tensorrt@{old}", f"tensorrt@{new}")
    assert sum(change[0] == "renumbered" for change in changes) == count


@pytest.mark.parametrize(("old", "new"), [("8.6", "10.16"), ("10.16", "11.1"), ("8.6", "11.1")])
def test_tensorrt_renumberings_equal_those_that_gxx_shows(old, new):
    def printed(release):
        return {
            (case["table"].replace("v_1_0::", ""), name): value
            for case in load("catalog/tensorrt.json")
            if case["release"] == release
            for name, value in case["variants"]
        }

    before, after = printed(old), printed(new)
    moved = [(k[1], v, after[k]) for k, v in before.items() if after.get(k, v) != v]
    changes = findings(f"tensorrt@{old}", f"tensorrt@{new}")
    assert sorted(c[1:4] for c in changes if c[0] == "renumbered") == sorted(moved)
    assert moved


def test_every_bundled_table_equals_itself():
    for name, *_ in gpuop.ecosystems():
        assert gpuop.diff(name, name) == []


def test_any_change_shows_in_the_diff_and_the_fingerprint():
    rng = random.Random(9)
    tables = [table for table in gpuop.tables() if table.numbering != "none"]
    for old in rng.sample(tables, 300):
        variants = list(old.variants)
        chosen = variants.pop(rng.randrange(len(variants)))
        variants += rng.choice(
            [
                [],
                [chosen._replace(value=chosen.value + 2**65)],
                [chosen._replace(name=chosen.name + "_")],
                [chosen._replace(name=chosen.name.swapcase() + "x")],
                [chosen._replace(aliases=(*chosen.aliases, "Fresh"))],
                [chosen, Variant("Fresh", 2**65)],
            ]
        )
        before, after = table(*old.variants), table(*variants)
        assert gpuop.fingerprint(before) != gpuop.fingerprint(after)
        assert gpuop.diff(before, after), (old.id, chosen.name)
        assert gpuop.diff(after, after) == []
