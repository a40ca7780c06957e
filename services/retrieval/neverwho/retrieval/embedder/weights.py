"""Maps a safetensors file into memory, so that rows of the word table are read only when used.

The safetensors library copies a whole tensor, which for a multilingual vocabulary is most of the model.
"""

import json
import mmap
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from neverwho.retrieval.embedder.base import ModelError

Weights = dict[str, NDArray[Any]]

_FLOATS = {"F32": np.float32, "F16": np.float16, "BF16": ml_dtypes.bfloat16}


def map_weights(file: Path) -> Weights:
    """Returns the float tensors, named as in a bare encoder."""
    try:
        with file.open("rb") as stream:
            data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        start = 8 + int.from_bytes(data[:8], "little")
        weights = {}
        for name, tensor in json.loads(data[8:start]).items():
            if tensor.get("dtype") in _FLOATS:
                offset = start + tensor["data_offsets"][0]
                bare_name = name.removeprefix("bert.").removeprefix("roberta.")
                weights[bare_name] = np.ndarray(tensor["shape"], _FLOATS[tensor["dtype"]], data, offset)
    except (ValueError, TypeError) as error:
        raise ModelError(f"{file} is damaged; download or copy the model again") from error
    return weights
