from support import cli


def test_any_difference_is_exit_1_unless_only_breaking_ones_count(write):
    sides = write("old.rs", "enum E { A }"), write("new.rs", "enum E { A, B }")
    assert cli("diff", *sides).code == 1
    result = cli("diff", *sides, "--breaking", "--json")
    assert (result.code, result.json) == (0, [])


def test_markdown_keeps_a_user_s_text_as_text(write):
    sides = write("old.rs", "enum E { A }"), write("a|`b`.rs", "enum E { A = 1 }")
    assert cli("diff", *sides, "--markdown").out.splitlines() == [
        "| Table | Change | Name | Breaks | Detail | Where |",
        "|---|---|---|---|---|---|",
        "| `E` | renumbered | `A` | yes | `0 -> 1` | `` a\\|`b`.rs:1 `` |",
    ]
