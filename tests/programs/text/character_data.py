"""A checksum of the properties and case mappings of the characters in the busiest blocks."""
BLOCKS = (0, 0x600), (0x1C80, 0x2200), (0x2C00, 0x2D30), (0xA640, 0xA800), (0xFB00, 0xFB20), (0x1E900, 0x1E960)
METHODS = [name for name in dir(str) if name.startswith("is")] + ["lower", "upper", "title", "casefold", "__repr__"]

for name in METHODS:
    checksum = 0
    for start, end in BLOCKS:
        text = "".join(str(getattr(chr(code), name)()) for code in range(start, end))
        checksum = (checksum * 31 + int.from_bytes(text.encode(), "big")) % 1000000007
    print(name, checksum)
