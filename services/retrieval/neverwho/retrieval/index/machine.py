"""Pointers and vector instructions for compiled code.

All of it is target-independent LLVM IR, which lowers to AVX2, AVX-512 or NEON alike. Addresses are plain
integers, and nothing here checks bounds: a buffer needs slack wherever a wide load may overrun its data.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from neverwho.retrieval.index.compiled import Native, inline

LINE = 64  # Bytes in a cache line.

_numba: Any = extending
_types: Any = types
_cgutils: Any = cgutils
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Native]] = _numba.intrinsic
_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_BYTES, _WORDS, _VECTOR = ir.VectorType(_I8, 16), ir.VectorType(_I16, 16), ir.VectorType(_I32, 8)


class _LanesType(types.Type):
    """Eight 32-bit lanes, with the operators & | ^ + << >>."""


_LANES = _LanesType("Lanes")
_numba.register_model(_LanesType)(lambda manager, kind: _numba.models.PrimitiveModel(manager, kind, _VECTOR))


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    _numba.type_callable(symbol)(lambda _: lambda a, b: _LANES if a == b == _LANES else None)
    _numba.lower_builtin(symbol, _LANES, _LANES)(lambda _c, code, _s, args: getattr(code, instruction)(*args))


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.add, "add")
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")


def _load(code: Native, address: Native, kind: Native) -> Native:
    return code.load(code.inttoptr(address, kind.as_pointer()), align=1)


def _pick(code: Native, vector: Native, lanes: list[int]) -> Native:
    return code.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_I32, len(lanes)), lanes))


def _repeat(code: Native, value: Native, times: int) -> Native:
    empty = ir.Constant(ir.VectorType(value.type, times), None)
    return _pick(code, code.insert_element(empty, value, _I32(0)), [0] * times)


def _call(code: Native, name: str, result: Native, *args: Native) -> Native:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return code.call(_cgutils.get_or_insert_function(code.module, kind, name), args)


@_intrinsic
def pointer(_: Native, address: Native, dtype: Native) -> Native:
    """The address as an array of a numpy scalar type."""
    result = _types.CPointer(dtype.instance_type)

    def emit(context: Native, code: Native, _: Native, args: Native) -> Native:
        return code.inttoptr(args[0], context.get_value_type(result))

    return result(_types.int64, dtype), emit


@_intrinsic
def address_of(_: Native, array: Native) -> Native:
    """Where an array starts. The caller keeps the array alive, which holding it as an argument does."""

    def emit(context: Native, code: Native, _: Native, args: Native) -> Native:
        return code.ptrtoint(context.make_array(array)(context, code, args[0]).data, _I64)

    return _types.int64(array), emit


@_intrinsic
def word(_: Native, address: Native) -> Native:
    """Eight little-endian bytes at any alignment."""
    return _types.int64(_types.int64), lambda _c, code, _s, args: _load(code, args[0], _I64)


@_intrinsic
def put_word(_: Native, address: Native, value: Native) -> Native:
    def emit(_c: Native, code: Native, _s: Native, args: Native) -> None:
        code.store(args[1], code.inttoptr(args[0], _I64.as_pointer()), align=1)

    return _types.void(_types.int64, _types.int64), emit


@_intrinsic
def prefetch(_: Native, address: Native) -> Native:
    """Start to fetch a cache line. Any address is harmless."""

    def emit(_c: Native, code: Native, _s: Native, args: Native) -> None:
        line = code.inttoptr(args[0], _I8.as_pointer())
        _call(code, "llvm.prefetch.p0", ir.VoidType(), line, _I32(0), _I32(3), _I32(1))

    return _types.void(_types.int64), emit


@inline
def prefetch_all(address: int, size: int) -> None:
    for offset in range(0, size - 1, LINE):
        prefetch(address + offset)
    prefetch(address + size - 1)


@_intrinsic
def count_ones(_: Native, bits: Native) -> Native:
    return _types.int64(_types.int64), lambda _c, code, _s, args: code.ctpop(args[0])


@_intrinsic
def lowest_one(_: Native, bits: Native) -> Native:
    """The position of the lowest set bit."""
    return _types.int64(_types.int64), lambda _c, code, _s, args: code.cttz(args[0], ir.IntType(1)(0))


@_intrinsic
def at_least(_: Native, array: Native, start: Native, floor: Native) -> Native:
    """For 64 unsigned or float values from `array[start]` on, a bit each: whether it reaches `floor`."""

    def emit(context: Native, code: Native, signature: Native, args: Native) -> Native:
        data = context.make_array(array)(context, code, args[0]).data
        values = _load(code, code.ptrtoint(code.gep(data, [args[1]]), _I64), ir.VectorType(args[2].type, 64))
        compare = code.fcmp_ordered if isinstance(array.dtype, _types.Float) else code.icmp_unsigned
        return code.bitcast(compare(">=", values, _repeat(code, args[2], 64)), _I64)

    return _types.int64(array, _types.int64, array.dtype), emit


@_intrinsic
def load(_: Native, address: Native) -> Native:
    return _LANES(_types.int64), lambda _c, code, _s, args: _load(code, args[0], _VECTOR)


@_intrinsic
def store(_: Native, address: Native, lanes: Native) -> Native:
    def emit(_c: Native, code: Native, _s: Native, args: Native) -> None:
        code.store(args[1], code.inttoptr(args[0], _VECTOR.as_pointer()), align=1)

    return _types.void(_types.int64, _LANES), emit


@_intrinsic
def splat(_: Native, value: Native) -> Native:
    """The same 32 bits in every lane."""
    return _LANES(_types.int32), lambda _c, code, _s, args: _repeat(code, args[0], 8)


def _paired_products(code: Native, left: Native, int16s: Native) -> Native:
    wide = ir.VectorType(_I32, 16)
    each = code.mul(code.sext(left, wide), code.sext(_load(code, int16s, _WORDS), wide))
    return code.add(_pick(code, each, [*range(0, 16, 2)]), _pick(code, each, [*range(1, 16, 2)]))


@_intrinsic
def products(_: Native, int8s: Native, int16s: Native) -> Native:
    """The products of sixteen int8 and sixteen int16, added in pairs."""

    def emit(_c: Native, code: Native, _s: Native, args: Native) -> Native:
        return _paired_products(code, _load(code, args[0], _BYTES), args[1])

    return _LANES(_types.int64, _types.int64), emit


@_intrinsic
def level_products(_: Native, packed: Native, shift: Native, int16s: Native) -> Native:
    """Like `products`, for the two bits from `shift` up in each of sixteen bytes."""

    def emit(_c: Native, code: Native, _s: Native, args: Native) -> Native:
        shifted = code.lshr(code.zext(_load(code, args[0], _BYTES), _WORDS), _repeat(code, args[1], 16))
        return _paired_products(code, code.and_(shifted, _repeat(code, _I16(3), 16)), args[2])

    return _LANES(_types.int64, _types.int16, _types.int64), emit


@_intrinsic
def total(_: Native, lanes: Native) -> Native:
    def emit(_c: Native, code: Native, _s: Native, args: Native) -> Native:
        return _call(code, "llvm.vector.reduce.add.v8i32", _I32, args[0])

    return _types.int32(_LANES), emit
