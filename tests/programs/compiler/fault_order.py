"""Which of several faults is reported depends on the order in which CPython builds the parts of a node."""
SHAPES = """
$ < $ in $ | $ + $ * $ | $ and $ or $ | $ if $ else $ | $ ** $ | $[$:$:$, $] | $($, *$, a=$, **$) | lambda a=$, *, b=$: $
[$ for a[$] in $ if $ for b in $] | {$: $, **$} | {$: $ for a in $} | ($, $) | a[$] = b[$] = $ | a[$] += $ | a[$]: $ = $
assert $, $ | raise $ from $ | del a[$], b[$] | while $: $~else: $ | for a[$] in $: $~else: $ | with $ as a[$], $: $
if $: $~else: $ | if $: $~elif $: $ | if $: $~elif $: $~else: $ | if $: $~elif $: $~elif $: $~elif $: $
if $: $~elif $: $~elif $: $~elif $: $~else: $ | try: $~except $: $~except $: $~else: $~finally: $ | try: $~finally: $
try: $~except $: $~else: $ | @a($)~@b($)~def f(a: $ = $, *b: $, c: $ = $, **d: $) -> $: $ | @a($)~class A($, b=$): $
async def f():~ async for a[$] in $: $~ else: $ | async def f():~ async with $ as a[$]: $
"""

for shape in SHAPES.strip().replace("\n", " | ").split(" | "):
    pieces, order = shape.replace("~", "\n").split("$"), []
    holes = range(len(pieces) - 1)
    for _ in holes:
        # The position in the message tells which hole is blamed. That one is then mended.
        fillings = ["a" if hole in order else "b'%s\\x'" % ("." * hole) for hole in holes]
        try:
            compile("".join(piece + filling for piece, filling in zip(pieces, fillings + ["\n"])), "", "exec")
        except SyntaxError as error:
            order.append(int(error.msg.split()[-1]))
    print(shape, order)

for source in [
    b"'\\\xff'", b"'ab\xc3!\\n'", b"f'ab\xff'", b"'ab\xff'", b"rf'ab\xff'", b"f'\\N\xc3\xa9}'", b"'\\\xc3\xa9\\\\\xc3\xa9\\x'",
    b"f'{a}\\\n{b}\\\n' ''", b"f'\\\n' 'x' f'{a:\\\n}'", b"'\\\n' f'{a}'", b"\\\n\n", b"'\\\\\xc3\xa9\\N{\\\xc3\xa9'",
]:
    try:
        code = compile(source, "", "single")
        print(source, code.co_consts, code.co_code.hex(), code.co_lnotab)
    except SyntaxError as error:
        print(source, error.msg)
