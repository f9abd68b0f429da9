import copy
import hashlib
import operator
import pickle

import pytest

import gpuop
from gpuop import CmmaOpCode, OperandKind, SpvAmdShaderTrinaryMinmaxOp, TripLimit
from support import load, values_of

SpvAmd = SpvAmdShaderTrinaryMinmaxOp
CLASSES = [CmmaOpCode, SpvAmd, OperandKind, TripLimit]
UPSTREAM = {case["name"]: case for case in load("type-hashes.json")}


@pytest.mark.parametrize(
    ("cls", "count"), [(CmmaOpCode, 11), (SpvAmd, 9), (OperandKind, 48), (TripLimit, 2)]
)
def test_class_equals_its_table(cls, count):
    assert len(cls) == count
    assert {member.name: int(member) for member in cls} == values_of(gpuop.table(cls.__name__))


@pytest.mark.parametrize("cls", CLASSES)
def test_members_copy_pickle_hash_and_print_by_name(cls):
    for name, member in cls.__members__.items():
        assert copy.copy(member) is copy.deepcopy(member) is member
        assert pickle.loads(pickle.dumps(member)) is member
        assert str(member) == f"{member}" == name
        assert repr(member) == f"{cls.__name__}.{name}"
    assert len(set(cls)) == len(cls)


@pytest.mark.parametrize("attribute", ["value", "name", "_value_", "anything"])
def test_members_are_immutable(attribute):
    with pytest.raises(AttributeError):
        setattr(CmmaOpCode.Load, attribute, 5)
    with pytest.raises(AttributeError):
        delattr(CmmaOpCode.Load, attribute)
    assert int(CmmaOpCode.Load) == 1


def test_members_of_different_enums_are_never_equal():
    ones = [cls(1) for cls in CLASSES]
    assert len({*ones, 1}) == 5
    assert TripLimit.kWHILE != CmmaOpCode.Load != 1


def test_ordering_follows_the_numbers():
    assert sorted(map(SpvAmd, range(9, 0, -1))) == [SpvAmd(n) for n in range(1, 10)]
    assert sorted(map(SpvAmd, (9, 2, 7))) == [SpvAmd.UMin3AMD, SpvAmd.FMid3AMD, SpvAmd.SMid3AMD]
    assert CmmaOpCode.Store > CmmaOpCode.Load >= CmmaOpCode.Load
    assert max(TripLimit) is TripLimit.kCOUNT.max(TripLimit.kWHILE) is TripLimit.kWHILE
    assert min(CmmaOpCode) is CmmaOpCode.Cast.min(CmmaOpCode.Fill) is CmmaOpCode.Fill


def test_clamp():
    low, high = CmmaOpCode.Load, CmmaOpCode.Store
    assert [int(CmmaOpCode(n).clamp(low, high)) for n in range(5)] == [1, 1, 2, 3, 3]
    with pytest.raises(ValueError, match="reversed"):
        low.clamp(high, low)


@pytest.mark.parametrize("compare", [operator.lt, operator.le, operator.gt, operator.ge])
@pytest.mark.parametrize(
    "pair",
    [(OperandKind.Dim, OperandKind.Scope), (CmmaOpCode.Fill, TripLimit.kWHILE), (SpvAmd(1), 2)],
)
def test_no_ordering_without_ord_or_across_types(compare, pair):
    with pytest.raises(TypeError):
        compare(*pair)


def test_from_u32():
    assert SpvAmd.from_u32(7) is SpvAmd.FMid3AMD
    assert [SpvAmd.from_u32(n) for n in (0, 10, -1, 2**32 + 7)] == [None] * 4


def test_trip_limit_converts_both_ways():
    assert TripLimit(1) is TripLimit.kWHILE
    assert int(TripLimit.kCOUNT) == 0
    with pytest.raises(ValueError, match="2"):
        TripLimit(2)


def test_type_hash_and_its_bytes_equal_upstream():
    hasher = hashlib.sha1()
    CmmaOpCode.write_hash(hasher)
    expected = UPSTREAM["CmmaOpCode"]
    assert hasher.digest() == hashlib.sha1(bytes.fromhex(expected["bytes_hex"])).digest()
    assert CmmaOpCode.type_hash() == int(expected["type_hash"], 16)
