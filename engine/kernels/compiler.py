"""The `@kernel` decorator, and the processor instructions that Numba does not expose."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import config, types
from numba.extending import intrinsic

from wyps._engine.kernels import cache

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use. The GIL is released, so a worker can renew its lease meanwhile."""
    return _compiled(function)


def lean(function: Function) -> Function:
    """A kernel that allocates nothing, and so counts no references."""
    return _compiled(function, _nrt=False)


def inner(function: Function) -> Function:
    """A lean kernel that only other kernels call, which is quicker to compile."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True)


def _compiled(function: Function, **options: Any) -> Function:
    options["no_cfunc_wrapper"] = True
    compile = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
    # Numba reads this setting here, and a bot author's own kernels should not inherit it.
    settings = vars(config)
    theirs, settings["CACHE_DIR"] = settings["CACHE_DIR"], str(cache.folder())
    try:
        return cast(Function, compile(function))
    finally:
        settings["CACHE_DIR"] = theirs


def _popcount(_context: Any, _bits: Any) -> Any:
    def emit(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), emit


def _lowest_bit(_context: Any, _bits: Any) -> Any:
    def emit(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], target.get_constant(types.boolean, True))

    return types.int64(types.int64), emit


popcount = cast(Callable[[int], int], intrinsic(_popcount))
lowest_bit = cast(Callable[[int], int], intrinsic(_lowest_bit))
# Inside a kernel, `int` would leave a byte a byte.
wide = cast(Callable[[float], int], np.int64)
# Numba tests a signed index for being negative. An unsigned one goes straight to memory.
at = cast(Callable[[int], int], np.uintp)
