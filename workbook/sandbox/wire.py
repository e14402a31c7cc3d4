"""Plain data as lines of JSON. Nothing that is decoded here can carry code."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from json import dumps, loads
from typing import IO, Any

import numpy as np
from numpy import asarray

MAX_MESSAGE_BYTES = 16 * 2**20
_NUMERIC_KINDS = "biuf"


def send(stream: IO[bytes], message: dict[str, Any]) -> None:
    stream.write(dumps(message).encode() + b"\n")
    stream.flush()


def receive(stream: IO[bytes]) -> dict[str, Any]:
    line = stream.readline(MAX_MESSAGE_BYTES)
    if not line.endswith(b"\n"):
        raise EOFError
    return dict(loads(line))


def encode(value: Any) -> Any:
    """Keep the value and drop its class, with any tricks that the class plays in comparisons."""
    if value is None or isinstance(value, bool | str | int | float):
        return value
    if isinstance(value, Mapping):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, np.generic) and value.dtype.kind in "biu":
        return value.item()
    if hasattr(value, "__array__") and not isinstance(value, np.generic):
        array = asarray(value)
        if array.dtype.kind not in _NUMERIC_KINDS:
            return encode(array.tolist())
        data = b64encode(array.tobytes()).decode()
        return {"array": data, "dtype": array.dtype.str, "shape": array.shape}
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, Sequence):
        return [encode(item) for item in value]
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"a {type(value).__name__} is not plain data")


def decode(data: Any) -> Any:
    match data:
        case list():
            return [decode(item) for item in data]
        case {"tuple": items}:
            return tuple(decode(item) for item in items)
        case {"dict": pairs}:
            return {decode(key): decode(item) for key, item in pairs}
        case {"array": str(content), "dtype": str(dtype), "shape": list(shape)}:
            if np.dtype(dtype).kind in _NUMERIC_KINDS:
                return np.frombuffer(b64decode(content), dtype).reshape(shape).copy()
        case None | bool() | int() | float() | str():
            return data
    raise ValueError("not plain data")
