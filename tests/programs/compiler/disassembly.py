"""`dis` and `__future__` give the same with the library and without it."""
import __future__
import dis


class Sample:
    def method(self, a, *, b=1):
        for c in a:
            if c < b:
                yield f"{c!r:{b}}"


dis.dis(Sample)
dis.dis("a.b(1)")
dis.dis(b"d\x01e\x02n\x00")
dis.disassemble(compile("a", "", "eval"), 2)
print(dis.code_info(Sample.method).split("\n")[2:], dis.findlabels(Sample.method.__code__.co_code), dis.pretty_flags(0x2003))
print(list(dis.get_instructions("a", first_line=5)), list(dis.findlinestarts(Sample.method.__code__)))
try:
    1 / len("")
except ZeroDivisionError as error:
    print([line for line in dis.Bytecode.from_traceback(error.__traceback__).dis().splitlines() if "-->" in line])
for name, opcode in sorted(dis.opmap.items()):
    try:
        print(name, opcode, dis.stack_effect(opcode, 3 if opcode >= dis.HAVE_ARGUMENT else None))
    except ValueError as error:
        print(name, opcode, error)
for name in __future__.all_feature_names:
    feature = getattr(__future__, name)
    print(name, feature, feature.getOptionalRelease(), feature.getMandatoryRelease())
