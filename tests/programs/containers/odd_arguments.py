"""Methods whose answer to an odd argument is unlike that of their neighbours."""
from checking import show

show(
    """
import _io
[].__mul__()
"a".__rmul__(1, 2)
(1,).__getitem__()
range(3).__reduce__(1)
bytearray().__reduce_ex__(3), bytearray().__reduce_ex__(2), bytearray(1).__reduce_ex__(3)
bytearray(b"xac").rpartition(memoryview(b"abc")[::2])
b"xac".partition(memoryview(b"abc")[::2])
[empty.replace(b"", b"x", limit) for empty in (b"", bytearray()) for limit in (-1, 0, 1)]
_io.BytesIO().__enter__(1)
_io.BytesIO()._checkClosed(1)
_io.BytesIO()._checkReadable(1)
_io.BytesIO().__exit__(1)
""",
    {},
)
