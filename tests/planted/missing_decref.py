"""A reference that is never given back."""

import sys

sys._miscount(len, 1)
