"""The features that a future statement can name, for when there is no standard library."""


class _Feature:
    """A change to the language, with the releases that offered it and made it the rule."""

    def __init__(self, optionalRelease: tuple, mandatoryRelease: tuple, compiler_flag: int) -> None:
        self.optional = optionalRelease
        self.mandatory = mandatoryRelease
        self.compiler_flag = compiler_flag

    def getOptionalRelease(self) -> tuple:
        return self.optional

    def getMandatoryRelease(self) -> tuple:
        return self.mandatory

    def __repr__(self) -> str:
        return f"_Feature({self.optional}, {self.mandatory}, {self.compiler_flag})"


all_feature_names = []
for _name, _flag_name, _flag, _optional, _mandatory in (
    ("nested_scopes", "CO_NESTED", 0x10, (2, 1, 0, "beta", 1), (2, 2)),
    ("generators", "CO_GENERATOR_ALLOWED", 0, (2, 2, 0, "alpha", 1), (2, 3)),
    ("division", "CO_FUTURE_DIVISION", 0x2000, (2, 2, 0, "alpha", 2), (3, 0)),
    ("absolute_import", "CO_FUTURE_ABSOLUTE_IMPORT", 0x4000, (2, 5, 0, "alpha", 1), (3, 0)),
    ("with_statement", "CO_FUTURE_WITH_STATEMENT", 0x8000, (2, 5, 0, "alpha", 1), (2, 6)),
    ("print_function", "CO_FUTURE_PRINT_FUNCTION", 0x10000, (2, 6, 0, "alpha", 2), (3, 0)),
    ("unicode_literals", "CO_FUTURE_UNICODE_LITERALS", 0x20000, (2, 6, 0, "alpha", 2), (3, 0)),
    ("barry_as_FLUFL", "CO_FUTURE_BARRY_AS_BDFL", 0x40000, (3, 1, 0, "alpha", 2), (3, 9)),
    ("generator_stop", "CO_FUTURE_GENERATOR_STOP", 0x80000, (3, 5, 0, "beta", 1), (3, 7)),
    ("annotations", "CO_FUTURE_ANNOTATIONS", 0x100000, (3, 7, 0, "beta", 1), (4, 0)),
):
    all_feature_names.append(_name)
    globals()[_flag_name] = _flag
    globals()[_name] = _Feature(_optional, (*_mandatory, 0, "final" if _name == "generators" else "alpha", 0), _flag)

__all__ = ["all_feature_names"]
__all__.extend(all_feature_names)
