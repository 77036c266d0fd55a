// Stands in for testlib.h when a validator is built. It has the names that validators use, and hands
// every read to testlib_stand_in.cpp, which takes it from a text or asks twincheck for it.
#ifndef _TESTLIB_H_
#define _TESTLIB_H_

// Validators count on testlib.h to include these.
#include <algorithm>
#include <cctype>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <limits>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

namespace twincheck {
using Text = const std::string &;

// As a default argument, this is made at each call, and so tells one read from another.
struct Site {
    explicit Site(int line = __builtin_LINE());
    long long id;
};

enum Kind { Number, More, Token, Line, Character };

// `run` is how many are being read in a row, or 0 if that is not known.
long long integer(Site, long long low, long long high, int run = 0);
unsigned long long natural(Site, unsigned long long low, unsigned long long high);
// With `most_digits` below 0, any spelling will do.
double real(Site, double low, double high, int least_digits, int most_digits);
std::string word(Site, Kind, Text pattern);
char character(Site, bool is_taken);
void put_back();
char expect(char wanted);
void expect_end();
bool is_at_end(Site);
bool skips_line_end(Site);
// When there is no text, `usual` is what stands in for the blanks.
void skip(const char *blanks, char usual);
bool matches(Text pattern, Text word);
}  // namespace twincheck

const char LF = '\n', CR = '\r', TAB = '\t', SPACE = ' ';
const int EOFC = 255;

#define I64 "%lld"
#define U64 "%llu"
enum TResult { _ok, _wa, _pe, _fail, _dirt, _points, _unexpected_eof = 8, _partially = 16 };

std::string format(const char *form, ...);
std::string format(const std::string form, ...);
void ensuref(bool holds, const char *form, ...);
[[noreturn]] void quitf(TResult, const char *form, ...);
void quitif(bool is_over, TResult, const char *form, ...);
[[noreturn]] inline void quit(TResult result, twincheck::Text why) { quitf(result, "%s", why.c_str()); }
#define ensure(...) ensuref(bool(__VA_ARGS__), "%s", "this does not hold: " #__VA_ARGS__)
#define ensure_ext ensure

class pattern {
    std::string source;

public:
    pattern(std::string source) : source(source) {}
    std::string src() const { return source; }
    bool matches(twincheck::Text word) const { return twincheck::matches(source, word); }
};

class InStream {
    using Site = twincheck::Site;
    using Text = twincheck::Text;
    using Long = long long;
    using Natural = unsigned long long;

    // A pattern, however it is given.
    struct Form {
        std::string source;
        Form() {}
        Form(const char *source) : source(source) {}
        Form(Text source) : source(source) {}
        Form(const pattern &given) : source(given.src()) {}
    };

    template <class One> auto several(int count, bool is_spaced, One one) -> std::vector<decltype(one())> {
        ensuref(count >= 0, "a count of %d is negative", count);
        std::vector<decltype(one())> all;
        for (int at = 0; at < count; at++) {
            if (at > 0 && is_spaced) readSpace();
            all.push_back(one());
        }
        return all;
    }

public:
    int readInt(Site at = Site()) { return twincheck::integer(at, INT_MIN, INT_MAX); }
    int readInt(int low, int high, Text = "", Site at = Site()) { return twincheck::integer(at, low, high); }
    Long readLong(Site at = Site()) { return twincheck::integer(at, LLONG_MIN, LLONG_MAX); }
    Long readLong(Long low, Long high, Text = "", Site at = Site()) { return twincheck::integer(at, low, high); }
    // As a template, this leaves bounds of plain `int` to the one above.
    template <class T, class = typename std::enable_if<std::is_same<T, Natural>::value>::type>
    Natural readLong(Natural low, T high, Text = "", Site at = Site()) { return twincheck::natural(at, low, high); }
    Natural readUnsignedLong(Natural low = 0, Natural high = ULLONG_MAX, Text = "", Site at = Site()) {
        return twincheck::natural(at, low, high);
    }
    double readDouble(double low = -HUGE_VAL, double high = HUGE_VAL, Text = "", Site at = Site()) {
        return twincheck::real(at, low, high, 0, -1);
    }
    double readStrictDouble(double low, double high, int least, int most, Text = "", Site at = Site()) {
        return twincheck::real(at, low, high, least, most);
    }
    std::string readToken(const Form &form = Form(), Text = "", Site at = Site()) {
        return twincheck::word(at, twincheck::Token, form.source);
    }
    std::string readLine(const Form &form = Form(), Text = "", Site at = Site()) {
        return twincheck::word(at, twincheck::Line, form.source);
    }

    std::vector<int> readInts(int count, int low, int high, Text = "", int = 1, Site at = Site()) {
        return several(count, true, [&] { return int(twincheck::integer(at, low, high, count)); });
    }
    std::vector<Long> readLongs(int count, Long low, Long high, Text = "", int = 1, Site at = Site()) {
        return several(count, true, [&] { return twincheck::integer(at, low, high, count); });
    }
    std::vector<int> readInts(int count, Site at = Site()) { return readInts(count, INT_MIN, INT_MAX, "", 1, at); }
    std::vector<Long> readLongs(int count, Site at = Site()) { return readLongs(count, LLONG_MIN, LLONG_MAX, "", 1, at); }

    // These are templates so that they cost no time to compile unless they are used.
    template <class T = Natural>
    std::vector<T> readUnsignedLongs(int count, Natural low = 0, Natural high = ULLONG_MAX, Text = "", int = 1, Site at = Site()) {
        return several(count, true, [&] { return T(twincheck::natural(at, low, high)); });
    }
    template <class T, class = typename std::enable_if<std::is_same<T, Natural>::value>::type>
    std::vector<T> readLongs(int count, Natural low, T high, Text = "", int = 1, Site at = Site()) {
        return readUnsignedLongs<T>(count, low, high, "", 1, at);
    }
    template <class T = double>
    std::vector<T> readDoubles(int count, double low = -HUGE_VAL, double high = HUGE_VAL, Text = "", int = 1, Site at = Site()) {
        return several(count, true, [&] { return T(readDouble(low, high, "", at)); });
    }
    template <class T = double>
    std::vector<T> readStrictDoubles(int count, double low, double high, int least, int most, Text = "", int = 1, Site at = Site()) {
        return several(count, true, [&] { return T(readStrictDouble(low, high, least, most, "", at)); });
    }
    template <class T = std::string>
    std::vector<T> readTokens(int count, const Form &form = Form(), Text = "", int = 1, Site at = Site()) {
        return several(count, true, [&] { return T(readToken(form, "", at)); });
    }
    template <class T = std::string>
    std::vector<T> readLines(int count, const Form &form = Form(), Text = "", int = 1, Site at = Site()) {
        return several(count, false, [&] { return T(readLine(form, "", at)); });
    }
    void readTokenTo(std::string &into, const Form &form = Form(), Text = "", Site at = Site()) { into = readToken(form, "", at); }
    void readLineTo(std::string &into, const Form &form = Form(), Text = "", Site at = Site()) { into = readLine(form, "", at); }
    void nextLine(Site at = Site()) { readLine(Form(), "", at); }

    char readChar(Site at = Site()) { return twincheck::character(at, true); }
    char nextChar(Site at = Site()) { return readChar(at); }
    void skipChar(Site at = Site()) { readChar(at); }
    char curChar(Site at = Site()) { return twincheck::character(at, false); }
    void unreadChar(char) { twincheck::put_back(); }
    char readChar(char wanted) { return twincheck::expect(wanted); }
    char readSpace() { return readChar(SPACE); }
    void readEoln() { readChar(LF); }
    void readEof() { twincheck::expect_end(); }

    bool eof(Site at = Site()) { return twincheck::is_at_end(at); }
    bool eoln(Site at = Site()) { return twincheck::skips_line_end(at); }
    void skipBlanks() { twincheck::skip(" \t\r\n", SPACE); }
    bool seekEof(Site at = Site()) { return twincheck::skip(" \t\r\n", LF), eof(at); }
    bool seekEoln(Site at = Site()) { return twincheck::skip(" \t", SPACE), eoln(at); }

    template <class... Rest> void ensuref(bool holds, const char *form, Rest... rest) { ::ensuref(holds, form, rest...); }
    template <class... Rest> void quitf(TResult result, const char *form, Rest... rest) { ::quitf(result, form, rest...); }
    void setTestCase(int) {}
};
extern InStream inf;

// testlib has two names for most reads.
#define readInteger readInt
#define readIntegers readInts
#define readReal readDouble
#define readReals readDoubles
#define readStrictReal readStrictDouble
#define readStrictReals readStrictDoubles
#define readWord readToken
#define readWords readTokens
#define readWordTo readTokenTo
#define readString readLine
#define readStrings readLines
#define readStringTo readLineTo

static struct {
    std::string given_testset = "tests", given_group;
    std::string testset() const { return given_testset; }
    std::string group() const { return given_group; }
} validator;
static inline void registerValidation(int count = 0, char **words = nullptr) {
    for (int at = 1; at + 1 < count; at++) {
        if (!strcmp(words[at], "--testset")) validator.given_testset = words[++at];
        else if (!strcmp(words[at], "--group")) validator.given_group = words[++at];
    }
}

// A validator flips coins only to be quick, as in joining two sets, so any numbers will do.
class random_t {
    unsigned long long state = 1;
    unsigned long long bits() { return (state = state * 6364136223846793005ULL + 1442695040888963407ULL) >> 11; }

public:
    void setSeed(long long seed) { state = seed; }
    double next() { return bits() / 9007199254740992.0; }
    double next(double end) { return next() * end; }
    double next(double low, double end) { return low + next(end - low); }
    template <class T, class = typename std::enable_if<std::is_integral<T>::value>::type> T next(T end) {
        return T((bits() << 32 ^ bits()) % static_cast<unsigned long long>(end));
    }
    template <class T, class = typename std::enable_if<std::is_integral<T>::value>::type> T next(T low, T high) {
        return T(low + next(1ULL + high - low));
    }
    template <class Items> typename Items::value_type any(const Items &items) { return *std::next(items.begin(), next(items.size())); }
};
static random_t rnd;
template <class Place> void shuffle(Place first, Place end) {
    for (Place at = first; at != end; ++at) std::iter_swap(at, first + rnd.next(at - first + 1));
}

inline void setName(const char *, ...) {}
inline void setTestCase(int) {}
inline void unsetTestCase() {}
inline void addFeature(twincheck::Text) {}
inline void feature(twincheck::Text) {}

template <class T> bool isEof(T c) { return c == EOFC; }
template <class T> bool isEoln(T c) { return c == LF || c == CR; }
template <class T> bool isBlanks(T c) { return isEoln(c) || c == SPACE || c == TAB; }
template <class T> std::string toString(const T &value) {
    std::ostringstream text;
    text << value;
    return text.str();
}
template <class T> std::string vtos(const T &value) { return toString(value); }
std::string trim(twincheck::Text text);
std::string compress(twincheck::Text text);
std::string englishEnding(int number);

#endif
