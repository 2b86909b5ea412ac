"""Loads the C harness that $HARNESS names, with no standard library, and prints what expressions give."""

import _imp
import gc
import posix
import sys

# A collection in the middle of a call would change the counts that are being watched.
gc.disable()


class Spec:
    name = 'harness'
    origin = posix.environ[b'HARNESS'].decode()


harness = sys.modules['harness'] = _imp.create_dynamic(Spec)


def masked(text):
    """Without the digits of any address, or the line of C that found a bad argument."""
    if text.startswith('SystemError: Objects/'):
        return 'SystemError: ' + text.split(': ', 2)[2]
    first, *rest = text.split(' at 0x')
    return ' at 0x'.join([first] + [piece.lstrip('0123456789abcdef') for piece in rest])


def attempt(function, *args):
    try:
        return masked(ascii(function(*args)))
    except Exception as error:
        return masked('%s: %s' % (type(error).__name__, ascii(str(error))[1:-1]))


def run(cases, repeat=1, **names):
    """Evaluates each line in a function, `repeat` times, so that a high count reaches the quick tier."""
    scope = dict(sys._getframe(1).f_globals, **names)
    for case in cases.strip().splitlines():
        function, outcomes = eval('lambda: (%s)' % case, scope), []
        for _ in range(repeat):
            outcome = attempt(function), attempt(harness.take_journal)
            if outcome not in outcomes:
                outcomes.append(outcome)
        print(case, '->', *(part for outcome in outcomes for part in outcome if part != '[]'))
