// For an organiser's own game, whose views and actions are JSON. A bot defines
//
//     stallmanite::Json play(const stallmanite::Json &view)
//
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef STALLMANITE_JSON_H
#define STALLMANITE_JSON_H

#include <stdlib.h>
#include <string.h>
#include <initializer_list>
#include <type_traits>
#include <utility>
#include "stallmanite.h"

namespace stallmanite {

/// A JSON value. Asking it for what it does not hold is a bad call, which loses the turn.
class Json {
 public:
  /// Null.
  Json() {}
  Json(std::nullptr_t) {}
  Json(bool truth) : kind_(BOOLEAN), number_(truth) {}
  template <class Number, typename std::enable_if<std::is_arithmetic<Number>::value, int>::type = 0>
  Json(Number number) : kind_(NUMBER), number_(static_cast<double>(number)) {
    if (std::is_integral<Number>::value && !is_short_()) text_ = digits_(number);
  }
  Json(const char *text) : kind_(STRING), text_(text) {}
  Json(std::string text) : kind_(STRING), text_(std::move(text)) {}
  template <class Item>
  Json(const std::vector<Item> &items) : kind_(ARRAY), items_(items.begin(), items.end()) {}

  /// An array, such as Json::array({1, "up"}).
  static Json array(std::initializer_list<Json> items = {}) { return std::vector<Json>(items); }
  /// An object, such as Json::object({{"x", 1}, {"y", 2}}).
  static Json object(std::initializer_list<std::pair<const char *, Json>> fields = {});

  /// Whether it is null.
  bool is_null() const { return kind_ == NONE; }
  /// Whether it is true or false.
  bool is_bool() const { return kind_ == BOOLEAN; }
  /// Whether it is a number.
  bool is_number() const { return kind_ == NUMBER; }
  /// Whether it is a string.
  bool is_string() const { return kind_ == STRING; }
  /// Whether it is an array.
  bool is_array() const { return kind_ == ARRAY; }
  /// Whether it is an object.
  bool is_object() const { return kind_ == OBJECT; }

  /// Its truth.
  bool as_bool() const { return need_(is_bool(), "true or false").number_ != 0; }
  /// Its number.
  double as_double() const { return need_(is_number(), "a number").number_; }
  /// Its number, without any fraction.
  int as_int() const {
    return static_cast<int>(need_(as_double() > -2147483649. && number_ < 2147483648., "an int").number_);
  }
  /// The same, for numbers that do not fit an int.
  long long as_long() const {
    if (!is_number() || text_.empty()) {
      return static_cast<long long>(need_(as_double() > -9.2e18 && number_ < 9.2e18, "a long long").number_);
    }
    const long long whole = strtoll(text_.c_str(), 0, 10);
    return need_(std::to_string(whole) == text_, "a long long"), whole;
  }
  /// Its text, in UTF-8.
  const std::string &as_string() const { return need_(is_string(), "a string").text_; }

  /// How many items or fields it has.
  int size() const { return items_.size(); }
  /// The names of an object's fields, in order. A `for` loop over it gives their values.
  const std::vector<std::string> &keys() const { return keys_; }
  /// Whether an object has this field.
  bool has(const std::string &key) const { return find_(key) < size(); }
  /// Adds an item to an array, or makes null an array of one.
  void push_back(Json item) { become_(ARRAY, "an array").items_.push_back(std::move(item)); }
  /// It as JSON, for printing.
  std::string dump() const;

  std::vector<Json>::const_iterator begin() const { return items_.begin(); }
  std::vector<Json>::const_iterator end() const { return items_.end(); }

  const Json &operator[](int index) const { return items_[index_(index)]; }
  Json &operator[](int index) { return items_[index_(index)]; }
  const Json &operator[](const std::string &key) const {
    const int at = find_(key);
    if (at == size()) need_(false, "an object with the field " + key);
    return items_[at];
  }
  Json &operator[](const std::string &key) {
    if (!become_(OBJECT, "an object").has(key)) keys_.push_back(key), items_.emplace_back();
    return items_[find_(key)];
  }
  friend bool operator==(const Json &a, const Json &b) {
    if (a.kind_ != b.kind_ || a.size() != b.size()) return false;
    for (const std::string &key : a.keys_) {
      if (!b.has(key) || !(a[key] == b[key])) return false;
    }
    if (a.is_number() && (a.text_.empty() || b.text_.empty())) return a.number_ == b.number_;
    return a.is_object() || (a.number_ == b.number_ && a.text_ == b.text_ && a.items_ == b.items_);
  }
  friend bool operator!=(const Json &a, const Json &b) { return !(a == b); }

// How the calls reach the referee, and how JSON is read and written.
 private:
  friend struct JsonReader;
  enum Kind { NONE, BOOLEAN, NUMBER, STRING, ARRAY, OBJECT } kind_ = NONE;
  double number_ = 0;
  // A string's text, or the digits of an integer that a double may not hold.
  std::string text_;
  std::vector<Json> items_;
  std::vector<std::string> keys_;

  bool is_short_() const { return number_ > -9e15 && number_ < 9e15; }
  template <class Number>
  static std::string digits_(Number number) {
    using Whole = typename std::conditional<std::is_integral<Number>::value, decltype(+number), int>::type;
    std::string digits;
    for (Whole rest = static_cast<Whole>(number); rest; rest /= 10) {
      digits.insert(digits.begin(), '0' + abs(static_cast<int>(rest % 10)));
    }
    return number > Number() ? digits : '-' + digits;
  }
  [[noreturn]] static void refuse_(const std::string &why) { abi::bad_call(why.data(), why.size()); }
  const Json &need_(bool holds, const char *kind) const { return holds ? *this : need_(false, std::string(kind)); }
  const Json &need_(bool, const std::string &kind) const { refuse_(dump().substr(0, 80) + " is not " + kind); }
  Json &become_(Kind kind, const char *name) {
    if (is_null()) kind_ = kind;
    need_(kind_ == kind, name);
    return *this;
  }
  int index_(int index) const {
    if (!is_array() || index < 0 || index >= size()) need_(false, "an array with an item " + std::to_string(index));
    return index;
  }
  int find_(const std::string &key) const {
    for (size_t at = 0; at < keys_.size(); at++) {
      if (keys_[at] == key) return at;
    }
    return size();
  }
  static void write_text_(const std::string &text, std::string &out) {
    out += '"';
    for (const unsigned char c : text) {
      if (c < ' ') (out += c < 16 ? "\\u000" : "\\u001") += "0123456789abcdef"[c & 15];
      else if (c == '"' || c == '\\') (out += '\\') += c;
      else out += c;
    }
    out += '"';
  }
  void write_(std::string &out) const {
    if (is_null() || is_bool()) {
      out += is_null() ? "null" : number_ ? "true" : "false";
    } else if (is_number() && !text_.empty()) {
      out += text_;
    } else if (is_number() && number_ > -9e18 && number_ < 9e18 && number_ == as_long()) {
      out += std::to_string(as_long());
    } else if (is_number()) {
      char digits[32];
      out.append(digits, snprintf(digits, sizeof digits, "%.17g", number_));
    } else if (is_string()) {
      write_text_(text_, out);
    } else {
      out += is_array() ? '[' : '{';
      for (int at = 0; at < size(); at++) {
        if (at) out += ',';
        if (is_object()) write_text_(keys_[at], out), out += ':';
        items_[at].write_(out);
      }
      out += is_array() ? ']' : '}';
    }
  }
};

inline Json Json::object(std::initializer_list<std::pair<const char *, Json>> fields) {
  Json made;
  made.kind_ = OBJECT;
  for (const auto &field : fields) made[field.first] = field.second;
  return made;
}

inline std::string Json::dump() const {
  std::string out;
  write_(out);
  return out;
}

// Reads a view. The referee has checked that it is JSON, so this need not.
struct JsonReader {
  const char *at;

  char peek() {
    while (*at && (*at <= ' ' || *at == ',' || *at == ':')) at++;
    return *at;
  }
  unsigned hexadecimal() {
    const char digits[] = {at[0], at[1], at[2], at[3], 0};
    return at += 4, strtoul(digits, 0, 16);
  }
  std::string text() {
    std::string out;
    for (at++; *at != '"';) {
      if (*at++ != '\\') {
        out += at[-1];
      } else if (*at++ != 'u') {
        const char *named = strchr("bfnrt", at[-1]);
        out += !named ? at[-1] : *named == 'b' ? '\b' : *named == 'f' ? '\f' : *named == 'n' ? '\n' : *named == 'r' ? '\r' : '\t';
      } else {
        unsigned c = hexadecimal();
        if (c >> 10 == 0x36 && at[0] == '\\' && at[1] == 'u') at += 2, c = 0x10000 + ((c & 1023) << 10 | (hexadecimal() & 1023));
        int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
        out += more ? 0xff80 >> more | c >> 6 * more : c;
        while (more--) out += 0x80 | (c >> 6 * more & 63);
      }
    }
    return at++, out;
  }
  Json number() {
    // Most are small integers, for which strtod would use far more fuel.
    const char *digit = at + (*at == '-');
    long long whole = 0;
    for (; *digit >= '0' && *digit <= '9' && digit - at < 16; digit++) whole = whole * 10 + (*digit - '0');
    if (!*digit || !strchr("0123456789.eE", *digit)) {
      return std::swap(at, digit), Json(*digit == '-' ? -whole : whole);
    }
    const char *first = at;
    Json read = strtod(first, const_cast<char **>(&at));
    if (!read.is_short_() && first + strspn(first, "-0123456789") == at) read.text_.assign(first, at);
    return read;
  }
  Json value() {
    const char first = peek();
    if (first == '"') return text();
    if (first == 'n') return at += 4, Json();
    if (first == 't' || first == 'f') return at += first == 't' ? 4 : 5, Json(first == 't');
    if (first != '[' && first != '{') return number();
    Json all;
    all.kind_ = first == '[' ? Json::ARRAY : Json::OBJECT;
    for (at++; peek() != ']' && *at != '}'; all.items_.push_back(value())) {
      if (first == '{') all.keys_.push_back(text());
    }
    return at++, all;
  }
};

namespace abi {
#define STALLMANITE_JSON(name) __attribute__((import_module("stallmanite_json_v1"), import_name(name)))
STALLMANITE_JSON("view") int json_view(char *buffer, int capacity);
STALLMANITE_JSON("act") void json_act(const char *text, int size);
#undef STALLMANITE_JSON
}  // namespace abi

}  // namespace stallmanite

stallmanite::Json play(const stallmanite::Json &view);

// Weak, since each of a bot's files may include this header.
extern "C" __attribute__((weak)) void IaMain() {
  std::string view(stallmanite::abi::json_view(0, 0), 0);
  stallmanite::abi::json_view(&view[0], view.size());
  const std::string action = play(stallmanite::JsonReader{view.c_str()}.value()).dump();
  stallmanite::abi::json_act(action.data(), action.size());
}

#endif
