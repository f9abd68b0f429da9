import pytest

from support import cli


def changes(*arguments):
    return cli("diff", *arguments, "--json").column("change", "name")


def test_tables_added_removed_and_moved(write):
    old = write("old.rs", "enum Gone { A } mod a { enum Moved { X } }")
    new = write("new.rs", "enum Fresh { B } mod b { enum Moved { X } }")
    result = cli("diff", old, new, "--json")
    assert result.column("table", "change", "breaking") == [
        ("Gone", "table-removed", True),
        ("Fresh", "table-added", False),
    ]


def test_tensorrt_severity_only_moved_to_another_namespace():
    assert cli("diff", "tensorrt@10.16", "tensorrt@11.0", "--table", "Severity").code == 0


def test_binding_in_another_convention_matches_and_its_other_tables_are_ignored(write):
    binding = write("sys.rs", "enum Other { A } #[repr(i32)] enum TripLimit { Count, While }")
    assert cli("diff", "TripLimit", binding).code == 0


def test_binding_with_a_wrong_number_is_found_with_its_line(write):
    binding = write("sys.rs", "enum TripLimit {\n    Count = 0,\n    While = 2,\n}")
    result = cli("diff", "TripLimit", binding, "--json")
    assert result.code == 1
    assert result.column("change", "old", "new", "file", "line") == [
        ("renumbered", 1, 2, "sys.rs", 3)
    ]


def test_vulkan_prefix_is_a_convention(write):
    header = write("a.h", "enum VkResult { VK_SUCCESS = 0, VK_ERROR_DEVICE_LOST = -4 };")
    binding = write(
        "a.rs",
        """pub struct Result(i32);
        impl Result { const SUCCESS: Self = Self(0); const ERROR_DEVICE_LOST: Self = Self(-4); }""",
    )
    assert cli("diff", header, binding).code == 0


def test_different_names_never_merge(write):
    header = write("a.h", "enum class E { kREAD_A, kREAD_B };")
    binding = write("a.rs", "enum E { WriteA, WriteB }")
    assert changes(header, binding) == [("renamed", "kREAD_A"), ("renamed", "kREAD_B")]


def test_no_pair_is_never_a_pass(write):
    binding = write("sys.rs", "enum Limit { Count, While } enum Other { A }")
    result = cli("diff", "TripLimit", binding)
    assert result.code == 2
    assert "--table OLD=NEW" in result.err
    assert cli("diff", "TripLimit", binding, "--table", "TripLimit=Limit").code == 0


@pytest.mark.parametrize("source", ["enum E { A = f() }", "enum E { A = "])
def test_unreadable_table_is_not_taken_for_removed(write, source):
    result = cli("diff", write("old.rs", "enum E { A }"), write("new.rs", source), "--json")
    assert (result.code, result.json) == (2, [])
