"""The C API that builds, reads, encodes and decodes strings."""

import _codecs

from foreign import *


class Codec(tuple):
    incrementalencoder = incrementaldecoder = list


_codecs.register(lambda name: Codec([None] * 4) if name == 'test-incremental' else None)
sample, out, name = 'a\xe9\u20ac', Block(), identifier(b'name')
check(new, r'''
PyUnicode_FromString(sample.encode()), PyUnicode_FromStringAndSize(b'abc', 2), PyUnicode_FromOrdinal(0x1f600), PyUnicode_FromEncodedObject(O(b'\xe9'), b'latin-1', None)
PyUnicode_FromOrdinal(0x110000)
PyUnicode_FromKindAndData(4, W(sample), 2), PyUnicode_FromUnicode(W(sample), 3), PyUnicode_FromWideChar(W(sample), -1), _PyUnicode_Copy(sample)
PyUnicode_FromFormat(b'%5d %.2s %U %R %A %c %%', -1, b'abc', sample, [], sample, 0x20ac), PyUnicode_FromFormatV(b'%zu %V', va_list(-1, None, b'a'))
PyUnicode_Concat('a', sample), PyUnicode_Join('-', ['a', sample]), PyUnicode_Split('a b c', None, 1), PyUnicode_Splitlines('a\nb', 1), PyUnicode_Substring(sample, 1, 9)
PyUnicode_Join('-', [1])
PyUnicode_AsASCIIString('a'), PyUnicode_AsLatin1String('\xe9'), PyUnicode_AsUTF8String(sample), _PyUnicode_AsUTF8String('\ud800', b'surrogatepass')
PyUnicode_AsASCIIString(sample)
PyUnicode_AsEncodedString(sample, b'ascii', b'replace'), PyUnicode_EncodeFSDefault('a\udcff'), PyUnicode_EncodeLocale('a\udcff', b'surrogateescape')
PyUnicode_Decode(b'a\xff', 2, b'utf-8', b'replace'), PyUnicode_DecodeASCII(b'a\xff', 2, b'ignore'), PyUnicode_DecodeLatin1(b'a\xff', 2, None)
PyUnicode_DecodeFSDefault(b'a\xff'), PyUnicode_DecodeFSDefaultAndSize(b'abc', 2), PyUnicode_DecodeLocale(b'a\xff', b'surrogateescape')
PyUnicode_DecodeRawUnicodeEscape(b'\\u20ac\\n', 8, None), PyUnicode_DecodeUTF16(b'\xfe\xff\0a', 4, None, None), PyUnicode_DecodeUTF32(W(sample), 12, None, None)
PyUnicode_DecodeUTF8(b'a\xe2\x82', 3, None)
PyUnicode_TransformDecimalToASCII(W('\u0663a'), 2), PyUnicode_InternFromString(b'name') is shared._PyUnicode_FromId(name)
PyCodec_IncrementalEncoder(b'test-incremental', b'ab'), PyCodec_IncrementalDecoder(b'test-incremental', None), PyCodec_LookupError(b'strict').__name__
PyCodec_StrictErrors(KeyError('why'))
''')

decoding, encoding = new.PyUnicodeDecodeError_Create(b'ascii', b'abcd', 4, 0, 1, b'why'), UnicodeEncodeError('ascii', 'abcd', 0, 1, 'why')
blank, joined, interned = pointer.PyUnicode_New(4, 127), Block(Stolen('a')), Block(Stolen(''.join('name')))
writer, pieces = Block(), Block()
check(integer, r'''
PyUnicodeDecodeError_SetStart(decoding, 1), PyUnicodeDecodeError_SetEnd(decoding, 3), PyUnicodeDecodeError_SetReason(decoding, b'other'), str(decoding)
PyUnicodeEncodeError_SetStart(encoding, 1), PyUnicodeEncodeError_SetEnd(encoding, 3), PyUnicodeEncodeError_SetReason(encoding, b'other'), str(encoding)
PyUnicode_Fill(blank, 0, 9, ord('-')), PyUnicode_WriteChar(blank, 0, ord('a')), PyUnicode_CopyCharacters(blank, 2, 'xyz', 1, 2), harness.object_at(blank, False)
PyUnicode_WriteChar(blank, 4, 0)
void.PyUnicode_Append(joined, 'b'), void.PyUnicode_AppendAndDel(joined, Stolen(sample)), joined.object(), void.PyUnicode_InternInPlace(interned), interned.object() is 'name'
PyUnicode_GetLength(sample), PyUnicode_FindChar(sample, 0x20ac, 0, 9, -1), PyUnicode_Compare('b', sample), PyUnicode_CompareWithASCIIString('a', b'b')
_PyUnicode_EqualToASCIIId('name', name), _PyUnicode_EqualToASCIIString(sample, b'a'), PyOS_mystrnicmp(b'ABc', b'abd', 2), PyOS_mystrnicmp(b'ABc', b'abd', 3)
text.PyUnicode_AsUTF8(sample), text.PyUnicode_AsUTF8AndSize(sample, out), out.words[0], PyUnicode_FSConverter('a\udcff', out), out.object()
PyUnicode_AsWideChar(sample, out, 2), out.ints[:2].tolist(), PyUnicode_EncodeDecimal(W('\u0663 '), 2, out, None), bytes(out.bytes[:3])
_PyUnicode_IsPrintable(0xad), _PyUnicode_IsWhitespace(0x2003), _PyUnicode_ToDecimalDigit(0xb2), _PyUnicode_ToDigit(0xb2), real._PyUnicode_ToNumeric(0xbd)
PyOS_snprintf(out, 4, b'%d%s', 12, b'abc'), bytes(out.bytes[:4]), text._PyMem_Strdup(b'abc'), text._Py_SetLocaleFromEnv(0)
_PyAccu_Init(pieces), _PyAccu_Accumulate(pieces, 'a'), _PyAccu_Accumulate(pieces, sample), new._PyAccu_FinishAsList(pieces)
_PyAccu_Init(pieces), _PyAccu_Accumulate(pieces, 'a'), void._PyAccu_Destroy(pieces), pieces.words[:2].tolist()
void._PyUnicodeWriter_Init(writer), _PyUnicodeWriter_PrepareInternal(writer, 2, 127), _PyUnicodeWriter_WriteChar(writer, 98), _PyUnicodeWriter_WriteStr(writer, sample), new._PyUnicodeWriter_Finish(writer)
void._PyUnicodeWriter_Init(writer), _PyUnicodeWriter_WriteChar(writer, 98), void._PyUnicodeWriter_Dealloc(writer), writer.words[0]
''')

legacy = pointer.PyUnicode_FromUnicode(None, 3)
check(wide, '''
PyUnicode_AsUnicode(sample), PyUnicode_AsUnicodeAndSize(sample, out), out.words[0], PyUnicode_AsWideCharString(sample, None), PyUnicode_AsUCS4(sample, out, 4, 1)
PyUnicode_AsUCS4(sample, out, 3, 1)
Py_DecodeLocale(b'a\\xff', None), wide.wcscpy(pointer.PyUnicode_AsUnicode(legacy), W(sample)), integer._PyUnicode_Ready(legacy), harness.object_at(legacy, True)
''')
