"""Finding, compiling and running a module."""
import sys

try:
    from calls import outer
    import math
    result = outer(1)(math.pi)
finally:
    sys.modules.pop("calls", None)
