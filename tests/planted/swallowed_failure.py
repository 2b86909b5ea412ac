"""An allocation failure that turns into a wrong answer."""

try:
    result = len(bytes(100))
except MemoryError:
    result = 0
