"""Memory that was freed in the order of its allocation goes back to the system."""


def resident_megabytes():
    with open("/proc/self/statm") as statm:
        return int(statm.read().split()[1]) // 256


before = resident_megabytes()
numbers = [number + 1000 for number in range(2000000)]
grown = resident_megabytes() - before
del numbers
print(grown > 50, resident_megabytes() - before < grown / 3)
