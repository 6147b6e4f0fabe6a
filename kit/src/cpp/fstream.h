// Some builds of libc++ 16 and later for WASI leave the file streams out, although the C library
// has files. This gives them the streams of `char`, on top of it.
#pragma once
#include <cstdio>
#include <istream>
#include <ostream>
#include <string>

#if !defined(_LIBCPP_HAS_NO_FSTREAM) && !defined(_LIBCPP_HAS_NO_FILESYSTEM) && \
    (!defined(_LIBCPP_HAS_FILESYSTEM) || _LIBCPP_HAS_FILESYSTEM)
#include_next <fstream>
#else
_LIBCPP_BEGIN_NAMESPACE_STD

template <>
class basic_filebuf<char> : public streambuf {
  FILE *__file = nullptr;
  bool __is_writing = false;

  // The C library wants a seek between reading and writing.
  FILE *__for(bool writing) {
    if (__file && __is_writing != writing) fseek(__file, 0, SEEK_CUR);
    __is_writing = writing;
    return __file;
  }

 public:
  basic_filebuf() = default;
  basic_filebuf(const basic_filebuf &) = delete;
  ~basic_filebuf() override { close(); }

  bool is_open() const { return __file; }
  basic_filebuf *open(const string &name, ios_base::openmode mode) {
    if (__file) return nullptr;
    bool reads = mode & ios_base::in, writes = mode & ios_base::out;
    const char *how = mode & ios_base::app               ? (reads ? "a+" : "a")
                      : !reads                           ? "w"
                      : writes && mode & ios_base::trunc ? "w+"
                      : writes                           ? "r+"
                                                         : "r";
    __file = fopen(name.c_str(), how);
    if (__file && mode & ios_base::ate) fseek(__file, 0, SEEK_END);
    return __file ? this : nullptr;
  }
  basic_filebuf *close() {
    bool is_closed = __file && fclose(__file) == 0;
    __file = nullptr;
    return is_closed ? this : nullptr;
  }

 protected:
  int_type uflow() override { return __for(false) ? getc(__file) : EOF; }
  int_type underflow() override { return __for(false) ? ungetc(getc(__file), __file) : EOF; }
  int_type pbackfail(int_type c) override {
    if (!__for(false)) return EOF;
    return c != EOF ? ungetc(c, __file) : fseek(__file, -1, SEEK_CUR) ? EOF : 0;
  }
  int_type overflow(int_type c) override { return !__for(true) ? EOF : c == EOF ? 0 : putc(c, __file); }
  streamsize xsgetn(char *text, streamsize size) override {
    return __for(false) ? fread(text, 1, size, __file) : 0;
  }
  streamsize xsputn(const char *text, streamsize size) override {
    return __for(true) ? fwrite(text, 1, size, __file) : 0;
  }
  int sync() override { return __file && __is_writing ? fflush(__file) : 0; }
  pos_type seekoff(off_type by, ios_base::seekdir from, ios_base::openmode) override {
    int origin = from == ios_base::beg ? SEEK_SET : from == ios_base::cur ? SEEK_CUR : SEEK_END;
    return __file && fseek(__file, by, origin) == 0 ? ftell(__file) : -1;
  }
  pos_type seekpos(pos_type to, ios_base::openmode mode) override {
    return seekoff(to, ios_base::beg, mode);
  }
};

#define STALLMANITE_FILE(Name, Stream, usual, always)                                       \
  template <>                                                                               \
  class Name<char> : public Stream {                                                        \
    mutable basic_filebuf<char> __file;                                                     \
                                                                                            \
   public:                                                                                  \
    Name() : Stream(&__file) {}                                                             \
    explicit Name(const string &name, openmode mode = usual) : Name() { open(name, mode); } \
    void open(const string &name, openmode mode = usual) {                                  \
      __file.open(name, mode | always) ? clear() : setstate(failbit);                       \
    }                                                                                       \
    bool is_open() const { return __file.is_open(); }                                       \
    void close() {                                                                          \
      if (!__file.close()) setstate(failbit);                                               \
    }                                                                                       \
    basic_filebuf<char> *rdbuf() const { return &__file; }                                  \
  };
STALLMANITE_FILE(basic_ifstream, istream, in, in)
STALLMANITE_FILE(basic_ofstream, ostream, out, out)
STALLMANITE_FILE(basic_fstream, iostream, in | out, 0)
#undef STALLMANITE_FILE

_LIBCPP_END_NAMESPACE_STD
#endif
