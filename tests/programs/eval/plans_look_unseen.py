"""Making a plan for an attribute must not compare keys where the program can see it."""


class Old:
    name = "old"


class New:
    name = "new"


class Rebasing:
    def __hash__(self):
        return hash("name")

    def __eq__(self, other):
        Odd.__bases__ = (New,)
        return False


def through_class():
    return Odd.name


def through_instance():
    return Odd().name


for read in through_class, through_instance:
    seen = set()
    for _ in range(300):
        Odd = type("Odd", (Old,), {Rebasing(): None})
        seen.add(read())
    print(read.__name__, sorted(seen))
