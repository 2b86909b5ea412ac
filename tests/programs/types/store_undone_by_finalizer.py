"""A stored value outlives the finalizer of what it displaced, even if that finalizer removes it again."""


class Noisy:
    def __init__(self, action=None):
        self.action = action

    def __del__(self):
        log.append("old" if self.action else "new")
        if self.action:
            self.action()
            log.append("undone")


class Plain:
    pass


class Slotted:
    __slots__ = ("x",)


def store_everywhere(items, plain, slotted):
    global variable
    items[0] = Noisy(lambda: items.__setitem__(0, None))
    items[0] = Noisy()
    plain.x = Noisy(lambda: setattr(plain, "x", None))
    plain.x = Noisy()
    slotted.x = Noisy(lambda: setattr(slotted, "x", None))
    slotted.x = Noisy()
    variable = Noisy(lambda: globals().update(variable=None))
    variable = Noisy()


orders = set()
for _ in range(50):
    log = []
    store_everywhere([None], Plain(), Slotted())
    orders.add(" ".join(log))
print(sorted(orders))
