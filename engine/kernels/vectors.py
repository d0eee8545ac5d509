"""Vectors of 32 bytes or 32 floats as values in a kernel.

LLVM maps them to whatever registers the processor has. Loops that are left for it to vectorise
take longer to compile, and pay for checks of overlap each time that they begin.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

WIDTH = 32

Vector = Any
_Emit = Callable[..., Any]
_INDEX = ir.IntType(32)


class _VectorType(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"vector({element})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, WIDTH))  # type: ignore[no-untyped-call]


_BYTES, _FLOATS = _VectorType(types.uint8), _VectorType(types.float32)


def _operation(typer: _Emit) -> Callable[..., Vector]:
    return cast(Callable[..., Vector], intrinsic(typer))


def _code(emit: _Emit) -> _Emit:
    return lambda _target, builder, _signature, arguments: emit(builder, *arguments)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _address(target: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    data = target.make_array(kind)(target, builder, array).data
    vector = target.get_value_type(_VectorType(kind.dtype))
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


def _repeated(builder: Any, value: Any) -> Any:
    blank = ir.Constant(ir.VectorType(value.type, WIDTH), ir.Undefined)
    first = builder.insert_element(blank, value, _INDEX(0))
    return builder.shuffle_vector(first, blank, ir.Constant(ir.VectorType(_INDEX, WIDTH), None))


@_operation
def load(_context: Any, array: Any, _row: Any) -> Any:
    """A row of a contiguous array, taken as rows of 32."""

    def emit(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.load(_address(target, builder, array, *arguments), align=1)

    return _VectorType(array.dtype)(array, types.int64), emit


@_operation
def store(_context: Any, array: Any, _row: Any, _vector: Any) -> Any:
    def emit(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(target, builder, array, *arguments[:2]), align=1)
        return target.get_dummy_value()

    return types.void(array, types.int64, _VectorType(array.dtype)), emit


@_operation
def bytes_of(_context: Any, _value: Any) -> Any:
    return _BYTES(types.uint8), _code(_repeated)


@_operation
def floats_of(_context: Any, _value: Any) -> Any:
    return _FLOATS(types.float32), _code(_repeated)


@_operation
def as_floats(_context: Any, _vector: Any) -> Any:
    floats = ir.VectorType(ir.FloatType(), WIDTH)
    return _FLOATS(_BYTES), _code(lambda builder, vector: builder.uitofp(vector, floats))


@_operation
def plus(_context: Any, one: Any, _other: Any) -> Any:
    """Bytes stop at 255."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        if one == _FLOATS:
            return builder.fadd(a, b)
        return _call(builder, "llvm.uadd.sat.v32i8", a.type, a, b)

    return one(one, one), _code(emit)


@_operation
def minus(_context: Any, _one: Any, _other: Any) -> Any:
    """Of bytes, which stop at 0."""
    emit = _code(lambda builder, a, b: _call(builder, "llvm.usub.sat.v32i8", a.type, a, b))
    return _BYTES(_BYTES, _BYTES), emit


def _compared(builder: Any, kind: Any, sign: str, a: Any, b: Any) -> Any:
    return (builder.fcmp_ordered if kind == _FLOATS else builder.icmp_unsigned)(sign, a, b)


@_operation
def least(_context: Any, one: Any, _other: Any) -> Any:
    emit = _code(lambda builder, a, b: builder.select(_compared(builder, one, "<", a, b), a, b))
    return one(one, one), emit


@_operation
def most(_context: Any, one: Any, _other: Any) -> Any:
    emit = _code(lambda builder, a, b: builder.select(_compared(builder, one, ">", a, b), a, b))
    return one(one, one), emit


@_operation
def if_above(_context: Any, one: Any, _other: Any, _then: Any, _otherwise: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(_compared(builder, one, ">", a, b), then, otherwise)

    return one(one, one, one, one), _code(emit)


@_operation
def is_zero(_context: Any, _vector: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        largest = _call(builder, "llvm.vector.reduce.umax.v32i8", ir.IntType(8), vector)
        return builder.icmp_unsigned("==", largest, largest.type(0))

    return types.boolean(_BYTES), _code(emit)


@_operation
def plus_scaled(_context: Any, _sum: Any, _factor: Any, _vector: Any) -> Any:
    def emit(builder: Any, total: Any, factor: Any, vector: Any) -> Any:
        factors = _repeated(builder, factor)
        return _call(builder, "llvm.fmuladd.v32f32", total.type, factors, vector, total)

    return _FLOATS(_FLOATS, types.float32, _FLOATS), _code(emit)


@_operation
def dot(_context: Any, _one: Any, _other: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        sums, count = builder.fmul(a, b), WIDTH
        while count := count // 2:
            halves = (
                ir.Constant(ir.VectorType(_INDEX, count), list(range(first, first + count)))
                for first in (0, count)
            )
            sums = builder.fadd(*(builder.shuffle_vector(sums, sums, half) for half in halves))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_FLOATS, _FLOATS), _code(emit)
