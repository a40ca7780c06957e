"""How this package's functions are compiled.

No fast-math flag is set anywhere, so floating-point results do not depend on the processor.
"""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np

# A value that exists only inside compiled code: a pointer, a vector register, a number of fixed width.
Native: TypeAlias = Any
# Widens to int64. Around a literal, it stops numba from compiling the callee once more for that value.
integer = cast(Callable[[Native], int], np.int64)

_Function = TypeVar("_Function", bound=Callable[..., Any])
_jit: Any = numba.njit
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_DIGEST = hashlib.sha256(_SOURCES).hexdigest()[:12]


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # numba checks a cached function against its own file only, not against the files of its callees.
    function.__qualname__ += f"_{_DIGEST}"
    compiled = _jit(nogil=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # No folder is writable: compile at every start.
        compiled.enable_caching()
    return cast(_Function, compiled)


def routine(function: _Function) -> _Function:
    """Compile a function that only compiled code calls."""
    return cast(_Function, _jit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inline(function: _Function) -> _Function:
    """Compile a routine that is always inlined into its callers."""
    return cast(_Function, _jit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))
