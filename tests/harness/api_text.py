"""The C API of strings, codecs and Unicode errors."""

import _codecs
import _warnings

from foreign import *

_warnings.filters.insert(0, ('ignore', None, DeprecationWarning, None, 0))
out, order, sample = Block(), Block(), 'a\xe9\u20ac'
encode_error = new.PyUnicodeEncodeError_Create(b'ascii', W(sample), 3, 1, 3, b'why')
translate_error = new.PyUnicodeTranslateError_Create(W(sample), 3, 1, 2, b'why')
decode_error = UnicodeDecodeError('ascii', b'a\xff', 1, 9, 'why')


def search(name):
    if name == 'test-upper':
        return (lambda text, *_: (text.upper(), 0),) * 2 + (lambda *args: args,) * 2


check(integer, '''
PyCodec_Register(search), PyCodec_KnownEncoding(b'test-upper'), PyCodec_KnownEncoding(b'test-missing')
PyCodec_RegisterError(b'test', len), _codecs.lookup_error('test')
PyUnicodeEncodeError_GetStart(encode_error, out), out.words[0], PyUnicodeEncodeError_GetEnd(encode_error, out), out.words[0]
PyUnicodeDecodeError_GetStart(decode_error, out), out.words[0], PyUnicodeDecodeError_GetEnd(decode_error, out), out.words[0]
PyUnicodeTranslateError_SetStart(translate_error, -1), PyUnicodeTranslateError_GetStart(translate_error, out), out.words[0]
PyUnicodeTranslateError_SetEnd(translate_error, 9), PyUnicodeTranslateError_GetEnd(translate_error, out), out.words[0]
PyUnicodeTranslateError_SetReason(translate_error, b'because'), translate_error.reason
PyUnicode_Contains(sample, 'a'), PyUnicode_Count('aaa', 'a', 1, 9), PyUnicode_Find('aba', 'a', 0, 9, -1), PyUnicode_GetSize(sample)
PyUnicode_Tailmatch(sample, 'a', 0, 9, -1), PyUnicode_Tailmatch(sample, 'a', 0, 9, 1), PyUnicode_IsIdentifier(sample[:2])
PyUnicode_ReadChar(sample, 2), PyUnicode_GetMax(), _PyUnicode_ToLowercase(0xc9), PyUnicode_ClearFreeList()
PyUnicode_ReadChar(sample, 3)
PyUnicode_FSDecoder(O(b'a'), out), out.object(), PyUnicode_Resize(out, 0), out.object()
PyUnicode_FSDecoder('a' + chr(0), out)
PyOS_mystricmp(b'Ab', b'aB'), PyOS_vsnprintf(out, 4, b'%d', va_list(12345)), bytes(out.bytes[:4])
Py_UNICODE_strlen(W('ab')), Py_UNICODE_strcmp(W('a'), W('b')), Py_UNICODE_strncmp(W('ab'), W('ac'), 1)
''')
check(new, r'''
PyCodec_Encode('a', b'test-upper', None), PyCodec_Decode(O(b'a'), b'ascii', b'strict'), PyCodec_Encoder(b'utf-8')('a'), PyCodec_Decoder(b'utf-8')(b'a')
PyCodec_StreamReader(b'test-upper', [], None), PyCodec_StreamWriter(b'test-upper', [], b'ignore')
PyCodec_IgnoreErrors(encode_error), PyCodec_ReplaceErrors(encode_error), PyCodec_BackslashReplaceErrors(decode_error)
PyCodec_XMLCharRefReplaceErrors(encode_error)
PyCodec_NameReplaceErrors(decode_error)
PyUnicodeEncodeError_GetEncoding(encode_error), PyUnicodeEncodeError_GetObject(encode_error), PyUnicodeEncodeError_GetReason(encode_error)
PyUnicodeDecodeError_GetEncoding(decode_error), PyUnicodeDecodeError_GetObject(decode_error), PyUnicodeDecodeError_GetReason(decode_error)
PyUnicodeTranslateError_GetObject(translate_error), PyUnicodeTranslateError_GetReason(translate_error)
PyUnicode_AsDecodedObject('a', b'test-upper', None), PyUnicode_AsDecodedUnicode('a', b'test-upper', None)
PyUnicode_AsEncodedObject('a', None, None), PyUnicode_AsEncodedUnicode('a', b'test-upper', None)
PyUnicode_AsEncodedUnicode('a', None, None)
PyUnicode_AsUTF16String(sample), PyUnicode_AsUTF32String('a'), PyUnicode_AsUnicodeEscapeString(sample), PyUnicode_AsRawUnicodeEscapeString(sample)
PyUnicode_AsUTF16String([])
PyUnicode_AsCharmapString('ba', PyUnicode_BuildEncodingMap('\0ab')), PyUnicode_DecodeCharmap(b'\1', 1, 'ab', None)
PyUnicode_DecodeUTF7(b'+AOk', 4, None), PyUnicode_DecodeUTF7Stateful(b'a+AO', 4, None, out), out.words[0]
PyUnicode_DecodeUTF8Stateful(b'a\xc3', 2, None, out), out.words[0], PyUnicode_DecodeUnicodeEscape(br'\x41', 4, None)
PyUnicode_DecodeUTF16Stateful(b'\xfe\xff\0a\0', 5, None, order, out), order.ints[0], out.words[0]
PyUnicode_DecodeUTF32Stateful(b'\0\0\0a\0', 5, None, order, out), out.words[0]
PyUnicode_DecodeLocaleAndSize(b'\xc3\xa9\xff', 3, b'surrogateescape')
PyUnicode_DecodeLocaleAndSize(b'a\0', 2, None)
PyUnicode_DecodeLocaleAndSize(b'a', 1, b'replace')
PyUnicode_Encode(W(sample), 3, b'ascii', b'replace'), PyUnicode_EncodeASCII(W(sample), 1, None), PyUnicode_EncodeLatin1(W(sample), 2, None)
PyUnicode_EncodeUTF8(W(sample), 3, None), PyUnicode_EncodeUTF16(W(sample), 1, None, 1), PyUnicode_EncodeUTF32(W(sample), 1, None, -1)
PyUnicode_EncodeUTF7(W('a! b'), 4, 1, 0, None), PyUnicode_EncodeUTF7(W('a! b'), 4, 0, 1, None), PyUnicode_EncodeCharmap(W('a'), 1, {97: 1}, None)
PyUnicode_EncodeUnicodeEscape(W(sample), 3), PyUnicode_EncodeRawUnicodeEscape(W(sample), 3)
PyUnicode_Format('%s', ([],)), PyUnicode_FromObject(type('Sub', (str,), {})('a')), PyUnicode_RichCompare('a', 'b', 0), PyUnicode_RichCompare('a', [], 2)
PyUnicode_Partition('a,b,c', ','), PyUnicode_RPartition('a,b,c', ','), PyUnicode_RSplit('a b c', None, 1), PyUnicode_Replace('aaa', 'a', 'b', 2)
PyUnicode_Translate('ab', {97: 'xy', 98: None}, None)
PyUnicode_TranslateCharmap(W('ab'), 2, {97: 65, 98: 66}, None)
''')
check(wide, '''
PyUnicode_AsUCS4Copy(sample), PyUnicode_AsUnicodeCopy(sample), Py_UNICODE_strchr(W('abab'), 98), Py_UNICODE_strrchr(W('abab'), 97)
Py_UNICODE_strcpy(out, W('ab')), Py_UNICODE_strcat(out, W('cd')), Py_UNICODE_strncpy(Block(), W('x'), 2)
''')
check(text, 'PyUnicode_GetDefaultEncoding(), Py_EncodeLocale(W(sample), None)')

writer, blank, interned = Block(), new.PyUnicode_New(3, 0xffff), Block(Stolen('for ' + sample))
check(void, '''
_PyUnicode_FastCopyCharacters(blank, 0, sample, 0, 3), blank, PyUnicode_InternImmortal(interned), interned.object()
_PyUnicodeWriter_Init(writer), _PyLong_FormatAdvancedWriter(writer, O(255), '#x', 0, 2), _PyFloat_FormatAdvancedWriter(writer, O(1.5), '6.2f', 0, 4)
new._PyUnicodeWriter_Finish(writer)
''')
