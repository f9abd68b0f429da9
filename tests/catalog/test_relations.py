import pytest

from support import cli


def test_number_that_means_something_else_in_another_release():
    (record,) = cli("lookup", "BuilderFlag@11.0", 17, "--json").json
    assert record["name"] == "kDISABLE_COMPILATION_CACHE"
    (other,) = [seen for seen in record["other_releases"] if seen["name"] == "kBF16"]
    assert other["value"] == 17
    assert "10.16" in other["releases"]
    assert "kBF16 is 17 in 10.0 to 10.16" in cli("lookup", "BuilderFlag", 17).out


def test_stable_number_mentions_no_other_release():
    assert "other_releases" not in cli("lookup", "SpvAmd", 7, "--json").json[0]


@pytest.mark.parametrize(
    ("table", "key", "advice"),
    [
        ("BuilderFlag", "FP16", "kFP16 is 0 in 8.6 to 10.16"),
        ("Cmma@0.5.0", "LoadMatrix", "LoadMatrix is 7 in 0.9.0"),
        ("Capability", "6134", "reserved for Intel"),
        ("spirv.Op", "0x00040015", "`gpuop decode` takes an instruction word apart"),
        ("Capability", "14e1", "write 0x14e1"),
    ],
)
def test_miss_says_what_other_tables_know(table, key, advice):
    result = cli("lookup", table, key)
    assert (result.code, result.out) == (1, "")
    assert advice in result.err


def test_capability_names_its_vulkan_feature():
    (record,) = cli("lookup", "Capability", "Float64", "--json").json
    assert record["vulkan"] == ["VkPhysicalDeviceFeatures::shaderFloat64"]
    assert cli("lookup", "Capability", "Kernel", "--json").column("vulkan") == [[]]


def test_sentinels_answer_no_number():
    assert cli("lookup", "VkResult", "0x7FFFFFFF").code == 1
    (count,) = cli("lookup", "dxil.OpCodeClass", "NumOpClasses", "--json").json
    result = cli("lookup", "dxil.OpCodeClass", count["value"])
    assert count["sentinel"]
    assert result.code == 1
    assert "only the value of a sentinel" in result.err


@pytest.mark.parametrize(
    ("table", "number", "name"),
    [("TripLimit", 0, "kCOUNT"), ("OptProfileSelector", 2, "kMAX"), ("ReduceOperation", 2, "kMAX")],
)
def test_real_variants_with_a_sentinel_s_name_answer(table, number, name):
    assert cli("lookup", table, number, "--json").column("name") == [name]
