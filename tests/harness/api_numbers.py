"""The C API that turns numbers and times into C values and back."""

from foreign import *

six, four, big, out, ROUND_FLOOR, ROUND_CEILING = O(6), O(4), O(2 ** 70 + 5), Block(), 0, 1
check(new, '''
PyBool_FromLong(7), PyLong_FromLong(-1), PyLong_FromLongLong(-1), PyLong_FromSsize_t(-1), _PyLong_FromTime_t(-1), _PyLong_FromGid(-1)
PyLong_FromSize_t(-1), PyLong_FromUnsignedLong(-1), PyLong_FromUnsignedLongLong(-1), PyLong_FromVoidPtr(-1), PyLong_FromDouble(-1e20)
PyLong_FromDouble(float('nan'))
PyLong_FromString(b' 0x_ff ', None, 0), PyLong_FromUnicodeObject('\\u0663z', 36), PyFloat_FromString(' 1_0.5 ')
PyLong_FromString(b'1z', None, 10)
_PyLong_FromByteArray(b'\\xfe\\xff', 2, 1, 1), _PyLong_FromByteArray(b'\\xfe\\xff', 2, 0, 0), _PyLong_New(0), _PyLong_FromNbInt(O(2.5))
_PyLong_DivmodNear(six, four), _PyLong_GCD(six, four), _PyLong_Format(big, 16), PyNumber_ToBase(O(-6), 2)
PyComplex_FromCComplex(1.0, 2.0), PyComplex_FromDoubles(3.0, -0.0)
PyNumber_And(six, four), PyNumber_Divmod(six, four), PyNumber_FloorDivide(six, four), PyNumber_Lshift(six, four), PyNumber_Rshift(big, four)
PyNumber_Multiply([1], four), PyNumber_Remainder(six, four), PyNumber_Subtract(six, four), PyNumber_TrueDivide(six, four)
PyNumber_Float('1.5'), PyNumber_Index(True), PyNumber_Long(O(2.5)), PyNumber_Negative(big)
PyNumber_Index(O(2.5))
_PyTime_AsNanosecondsObject(-5)
''')
check(size, '''
PyLong_AsLong(O(-6)), PyLong_AsLongLong(O(-6)), PyLong_AsSsize_t(O(-6)), PyLong_AsVoidPtr(O(-6)), _PyLong_AsTime_t(O(-6))
PyLong_AsSize_t(six), PyLong_AsUnsignedLong(six), PyLong_AsUnsignedLongLong(six), PyLong_AsUnsignedLongMask(big), PyLong_AsUnsignedLongLongMask(big)
PyLong_AsLong(big)
PyLong_AsSize_t(O(-6))
PyLong_AsLongAndOverflow(big, out), out.ints[0], PyLong_AsLongLongAndOverflow(O(-2 ** 70), out), out.ints[0]
PyNumber_AsSsize_t(big, None), _PyLong_NumBits(big)
PyNumber_AsSsize_t(big, IndexError)
_PyTime_FromSeconds(2), _PyTime_AsMicroseconds(1500, ROUND_FLOOR), _PyTime_AsMilliseconds(1500, ROUND_CEILING)
_PyTime_GetMonotonicClock() <= _PyTime_GetMonotonicClock(), _PyTime_GetSystemClock() > 10 ** 18
''')
check(real, '''
PyFloat_AsDouble(six), PyLong_AsDouble(big), PyComplex_AsCComplex(1 + 2j), _PyLong_Frexp(big, out), out.words[0]
PyFloat_AsDouble([])
PyOS_string_to_double(b'-1.5e3', None, None), PyOS_string_to_double(b'1e999', None, None), _Py_dg_infinity(1), _Py_dg_stdnan(0)
PyOS_string_to_double(b'1.5x', None, None)
_Py_c_abs(3.0, 4.0), _Py_c_neg(3.0, 4.0), _Py_c_diff(3.0, 4.0, 1.0, 2.0), _Py_c_quot(3.0, 4.0, 1.0, 2.0), _PyTime_AsSecondsDouble(1500)
integer._PyFloat_Pack2(1.5, out, 0), bytes(out.bytes[:2]), _PyFloat_Unpack2(out, 0)
integer._PyFloat_Pack4(0.1, out, 1), bytes(out.bytes[:4]), _PyFloat_Unpack4(out, 1)
integer._PyFloat_Pack8(0.1, out, 0), bytes(out.bytes[:8]), _PyFloat_Unpack8(out, 0)
integer._PyFloat_Pack2(1e9, out, 0)
text.PyOS_double_to_string(1234.5, ord('e'), 2, 1, None), text.PyOS_double_to_string(3.0, ord('r'), 0, 2, None)
''')
check(integer, '''
PyNumber_Check(six), PyNumber_Check([]), _PyLong_AsInt(O(-6)), _PyLong_Sign(O(-6)), _Py_Gid_Converter(six, out), out.ints[0]
_PyLong_AsInt(O(2 ** 31))
_PyLong_AsByteArray(O(-2), out, 3, 0, 1), bytes(out.bytes[:3])
_PyLong_AsByteArray(big, out, 3, 0, 1)
_Py_convert_optional_to_ssize_t(six, out), _Py_convert_optional_to_ssize_t(O(None), out), out.words[0]
_PyTime_FromSecondsObject(out, O(1.5), ROUND_FLOOR), out.words[0], _PyTime_FromMillisecondsObject(out, six, ROUND_FLOOR), out.words[0]
_PyTime_FromNanosecondsObject(out, six), out.words[0], _PyTime_AsTimespec(-1, out), out.words[:2].tolist()
_PyTime_AsTimeval(1500, out, ROUND_CEILING), out.words[:2].tolist(), _PyTime_AsTimeval_noraise(-1, out, ROUND_FLOOR), out.words[:2].tolist()
_PyTime_AsTimevalTime_t(2000001500, out, out.address + 8, ROUND_FLOOR), out.words[0], out.ints[2]
_PyTime_ObjectToTime_t(O(-1.5), out, ROUND_FLOOR), out.words[0], _PyTime_ObjectToTimespec(O(1.5), out, out.address + 8, ROUND_FLOOR), out.words[:2].tolist()
_PyTime_ObjectToTimeval(O(-1.25), out, out.address + 8, ROUND_FLOOR), out.words[:2].tolist()
_PyTime_gmtime(86400 * 400 + 61, out), out.ints[:6].tolist(), _PyTime_localtime(86400 * 500, out), out.ints[5]
''')
