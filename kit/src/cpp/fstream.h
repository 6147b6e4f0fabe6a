// Stands in for <fstream>, since a bot has no files. What it writes to one goes to its log, and
// none can be opened for reading.
#pragma once
#include <cstdio>
#include <istream>
#include <ostream>
#include <string>

#if !defined(_LIBCPP_HAS_NO_FILESYSTEM_LIBRARY) && !defined(_LIBCPP_HAS_NO_FILESYSTEM) && \
    (!defined(_LIBCPP_HAS_FILESYSTEM) || _LIBCPP_HAS_FILESYSTEM)
#include_next <fstream>
#else
_LIBCPP_BEGIN_NAMESPACE_STD

template <>
class basic_filebuf<char> : public streambuf {
  bool __is_open = false;

 public:
  bool is_open() const { return __is_open; }
  basic_filebuf *open(const string &, ios_base::openmode mode) {
    return (__is_open = mode & (ios_base::out | ios_base::app)) ? this : nullptr;
  }
  basic_filebuf *close() { return __is_open = false, this; }

 protected:
  streamsize xsputn(const char *text, streamsize size) override {
    return __is_open ? fwrite(text, 1, size, stderr) : 0;
  }
  int_type overflow(int_type c) override { return __is_open && c != EOF ? fputc(c, stderr) : EOF; }
};

#define STALLMANITE_FILE(Name, Stream, usual, always)                                  \
  template <>                                                                          \
  class Name<char> : public Stream {                                                   \
    basic_filebuf<char> __file;                                                        \
                                                                                       \
   public:                                                                             \
    Name() : Stream(&__file) {}                                                        \
    explicit Name(const string &name, openmode mode = usual) : Name() { open(name, mode); } \
    void open(const string &name, openmode mode = usual) {                             \
      __file.open(name, mode | always) ? clear() : setstate(failbit);                  \
    }                                                                                  \
    bool is_open() const { return __file.is_open(); }                                  \
    void close() { __file.close(); }                                                   \
  };
STALLMANITE_FILE(basic_ifstream, istream, in, in)
STALLMANITE_FILE(basic_ofstream, ostream, out, out)
STALLMANITE_FILE(basic_fstream, iostream, in | out, 0)
#undef STALLMANITE_FILE

_LIBCPP_END_NAMESPACE_STD
#endif
