"""A reference that is given back twice."""

import sys

holders = [bytes(100)] * 2
sys._miscount(holders[0], -1)
holders.clear()
