// The reads behind testlib_stand_in.hpp. They are as strict as testlib's in a validator.
//
// Given a text, they read it and log what they read. Otherwise each read first writes its own token,
// from an answer of twincheck's. The messages are described in dialogue/wire.rs.
#include "testlib.h"

#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

InStream inf;

namespace twincheck {
namespace {
using Long = long long;

enum Tag { Start, Taken, Asked, Refused, Ended, Matching, Placed };
enum Reals { AllReals, OneSpelling, FewerDecimals };
enum Manner { Stop, OwnWay, Answered, Patient, Judging };

// The validator is built to report its comparisons. The last few show why a check failed.
const int KEPT = 12;
Long compared[KEPT][2];
Long comparisons = 0, most_comparisons = LLONG_MAX;
// An answered run may make this many. After a failed check it may be lost, and gets fewer.
const Long FUEL = 100000000, FUEL_AFTER_FAILURE = 50000, FUEL_PER_READ = 500;

struct Read {
    Long kind, site, starts_line, low, high, run, value;
    std::string pattern, word;
};

struct Session {
    int requests = -1, replies = -1;
    Long manner = Stop, checks = 0, reals = AllReals;
    bool is_refused = false, has_read_end = false, is_judging = false;
    std::string text, log, offers;
    size_t at = 0, next_offer = 0;
    // Where the validator last asked whether the text goes on, and what it was told.
    size_t asked_end_at = std::string::npos;
    bool goes_on = false;

    void put(Long number) { log.append(reinterpret_cast<char *>(&number), sizeof number); }
    void put(Text bytes) { put(Long(bytes.size())), log += bytes; }
    void put(Tag tag, const Read &read) {
        const Long numbers[] = {tag, read.kind, read.site, read.starts_line, read.low, read.high, read.run, read.value};
        log.append(reinterpret_cast<const char *>(numbers), sizeof numbers);
        put(read.pattern), put(read.word);
    }

    void take(Long &number) { next_offer += offers.copy(reinterpret_cast<char *>(&number), sizeof number, next_offer); }
    void take(std::string &bytes) {
        Long length;
        take(length);
        bytes.assign(offers, next_offer, length);
        next_offer += length;
    }
    bool take(Read &read) {
        if (next_offer == offers.size()) return false;
        for (Long *number : {&read.kind, &read.site, &read.starts_line, &read.low, &read.high, &read.run, &read.value}) take(*number);
        take(read.pattern), take(read.word);
        return true;
    }

    // Validators define globals named `read` and `write`, hence the rarer functions.
    static void transfer(ssize_t (*move)(int, const iovec *, int), int pipe, void *bytes, size_t count) {
        for (iovec rest = {bytes, count}; rest.iov_len > 0;) {
            ssize_t moved = move(pipe, &rest, 1);
            if (moved <= 0) _exit(1);
            rest = {static_cast<char *>(rest.iov_base) + moved, rest.iov_len - moved};
        }
    }

    // Sends the log, and takes new offers.
    void talk() {
        uint32_t length = log.size() | 1u << 31;
        log.insert(0, reinterpret_cast<char *>(&length), sizeof length);
        transfer(writev, replies, &log[0], log.size());
        log.clear();
        Long head[2];
        transfer(readv, requests, head, sizeof head);
        offers.resize(head[1]), next_offer = 0;
        transfer(readv, requests, &offers[0], offers.size());
        if ((manner = head[0]) == Stop) _exit(0);
        if (manner == Judging) manner = OwnWay, is_judging = true;
    }

    [[noreturn]] void end(bool is_whole) {
        put(Ended), put(is_whole), put(reals), put(comparisons), put(manner == OwnWay ? "" : text);
        talk();
        _exit(0);
    }

    void refuse(Text why) {
        if (is_refused) return;
        is_refused = true;
        put(Refused), put(checks), put(why);
        Long count = std::min<Long>(KEPT, comparisons);
        put(count);
        for (Long back = 1; back <= count; back++) {
            for (Long side : compared[(comparisons - back) % KEPT]) put(side);
        }
        most_comparisons = std::min(most_comparisons, comparisons + FUEL_AFTER_FAILURE);
    }

    [[noreturn]] void give_up(Text why) {
        if (!is_refused) comparisons = 0;
        refuse(why);
        end(false);
    }

    Read question(Site site, Kind kind, Long low = 0, Long high = 0, int run = 0) const {
        return {kind, site.id, at == 0 || text[at - 1] == '\n', low, high, run, 0, "", ""};
    }

    // Fills in the answer, unless there is a text to read it from.
    bool answer(Read &read) {
        if (manner == OwnWay) return false;
        most_comparisons += FUEL_PER_READ;
        Read offer;
        bool fits = take(offer) && (offer.site == read.site || offer.site == 0) && offer.kind == read.kind &&
                    offer.pattern == read.pattern && (read.kind > More || (read.low <= offer.value && offer.value <= read.high));
        if (!fits) put(Asked, read), talk(), take(offer);
        read.value = offer.value, read.word = offer.word;
        if (fits) put(Taken, read);
        return true;
    }

    void note(const Read &read) {
        if (manner == OwnWay && (!is_judging || read.kind > More)) put(Taken, read);
    }

    std::string up_to(const char *stops) {
        size_t start = at;
        at = std::min(text.find_first_of(stops, at), text.size());
        return text.substr(start, at - start);
    }

    [[noreturn]] void expected(Text wanted, Text found) {
        Long line = 1 + std::count(text.begin(), text.begin() + at, '\n');
        give_up(format("line %lld should have %s, but has %s", line, wanted.c_str(), found.c_str()));
    }

    std::string next() const {
        if (at == text.size()) return "no more";
        switch (text[at]) {
            case ' ': return "a space";
            case '\n': return "its end";
            case '\r': return "a carriage return";
            default: return "`" + text.substr(at, 1) + "`";
        }
    }

    std::string token() {
        std::string token = up_to(" \t\r\n");
        if (token.empty()) expected("a token", next());
        return token;
    }
};

Session &session() {
    // It is never destroyed, since it has the last word.
    static Session *it;
    if (it) return *it;
    it = new Session;
    const char *pipes = getenv("TWINCHECK_DIALOGUE");
    if (!pipes || sscanf(pipes, "%d %d", &it->requests, &it->replies) != 2) _exit(1);
    it->put(Start), it->talk();
    if (it->manner == OwnWay) {
        char bytes[1 << 14];
        while (size_t count = fread(bytes, 1, sizeof bytes, stdin)) it->text.append(bytes, count);
    } else {
        most_comparisons = FUEL;
    }
    atexit([] {
        if (!it->has_read_end) it->give_up("a validator must end with readEof");
        it->end(true);
    });
    // What was read before a crash may explain it.
    signal(SIGABRT, [](int) { it->refuse("an assertion failed"), it->end(false); });
    for (int crash : {SIGSEGV, SIGBUS, SIGFPE}) signal(crash, [](int) { it->end(false); });
    return *it;
}

// No plus sign, no leading zero and no minus zero: just as the number is printed.
template <class T> T spelt_within(Session &it, T (*parse)(const char *, char **, int), T low, T high) {
    std::string token = it.token();
    T value = parse(token.c_str(), nullptr, 10);
    if (std::to_string(value) != token || value < low || value > high) {
        it.expected("an integer from " + std::to_string(low) + " to " + std::to_string(high), "`" + compress(token) + "`");
    }
    return value;
}

bool is_strict_decimal(Text token, int least_digits, int most_digits) {
    size_t start = token[0] == '-', point = std::min(token.find('.'), token.size());
    int digits = token.size() - std::min(point + 1, token.size());
    std::string bare = token.substr(start, point - start) + token.substr(token.size() - digits);
    return bare.find_first_not_of("0123456789") == std::string::npos && point > start && token.back() != '.' &&
           (token[start] != '0' || point == start + 1) && least_digits <= digits && digits <= most_digits &&
           (start == 0 || bare.find_first_not_of('0') != std::string::npos);
}

bool goes_on(Session &it, Site site, bool in_text) {
    Read read = it.question(site, More, 0, 1);
    read.value = in_text;
    it.answer(read), it.note(read);
    return read.value;
}

std::string formatted(const char *form, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    std::string text(std::max(0, vsnprintf(nullptr, 0, form, arguments)), '\0');
    vsnprintf(&text[0], text.size() + 1, form, again);
    va_end(again);
    return text;
}

void compare(Long one, Long other) {
    compared[comparisons % KEPT][0] = one, compared[comparisons % KEPT][1] = other;
    if (++comparisons > most_comparisons) most_comparisons = LLONG_MAX, session().end(false);
}
}  // namespace

Site::Site(int line) : id(uint32_t(static_cast<char *>(__builtin_return_address(0)) - reinterpret_cast<char *>(&inf))) {
    // Two sites may share a slot, and are then told of again.
    static Long told[4093];
    Session &it = session();
    Long &slot = told[id % 4093];
    if (it.manner == OwnWay && slot != id) slot = id, it.put(Placed), it.put(id), it.put(line);
}

Long integer(Site site, Long low, Long high, int run) {
    Session &it = session();
    if (low > high) {
        std::string why = format("no integer lies from %lld to %lld", low, high);
        if (it.manner != Patient) it.give_up(why);
        if (!it.is_refused) it.refuse(why);
        high = low;
    }
    Read read = it.question(site, Number, low, high, run);
    if (it.answer(read)) it.text += std::to_string(read.value);
    read.value = spelt_within(it, strtoll, low, high);
    it.note(read);
    return read.value;
}

// To twincheck, this is the distance from `low`. The upper part of a range of over 63 bits is counted
// back from its end, as -1, -2 and so on.
unsigned long long natural(Site site, unsigned long long low, unsigned long long high) {
    Session &it = session();
    Long lower = std::min<unsigned long long>(high - low, LLONG_MAX);
    Read read = it.question(site, Number, Long(lower - (high - low)), lower);
    if (it.answer(read)) it.text += std::to_string((read.value < 0 ? high + 1 : low) + read.value);
    unsigned long long value = spelt_within(it, strtoull, low, high);
    read.value = value - (value - low > LLONG_MAX ? high + 1 : low);
    it.note(read);
    return value;
}

// To twincheck, a real is an integer with some of its digits after the point: as many as the validator
// allows, or if it sets no limit, a few.
double real(Site site, double low, double high, int least_digits, int most_digits) {
    const int USUAL_DIGITS = 2, MOST_DIGITS = 15;
    const double WIDEST = 1e15, LEAST_STEPS = 100;
    Session &it = session();
    int allowed = most_digits < 0 ? MOST_DIGITS : most_digits;
    int digits = std::min(allowed, std::max(least_digits, USUAL_DIGITS));
    while (digits < allowed && low < high && (high - low) * std::pow(10, digits) < LEAST_STEPS) digits++;
    double widest = std::max(std::fabs(low), std::fabs(high));
    while (digits < most_digits && widest * std::pow(10, digits + 1) <= WIDEST && digits < MOST_DIGITS) digits++;
    Reals reals = digits < allowed ? FewerDecimals : least_digits < digits ? OneSpelling : AllReals;
    it.reals = std::max<Long>(it.reals, reals);
    double unit = std::pow(10, std::min(digits, MOST_DIGITS));
    auto steps = [&](double value) { return std::max(-WIDEST, std::min(WIDEST, value * unit)); };
    Read read = it.question(site, Number, std::ceil(steps(low)), std::floor(steps(high)));
    read.high = std::max(read.low, read.high);
    if (it.answer(read)) {
        std::string spelt = format("%.*f", digits, read.value / unit);
        for (int left = digits; left > std::max(least_digits, USUAL_DIGITS) && spelt.back() == '0'; left--) spelt.pop_back();
        it.text += spelt;
    }

    std::string token = it.token();
    char *rest;
    double value = strtod(token.c_str(), &rest);
    bool is_well_spelt = most_digits < 0 ? !*rest && token.find_first_not_of("0123456789.eE+-") == std::string::npos
                                         : is_strict_decimal(token, least_digits, most_digits);
    if (!is_well_spelt || value < low || value > high) {
        it.expected(format("a real number from %g to %g", low, high), "`" + compress(token) + "`");
    }
    read.value = std::max(read.low, std::min(read.high, std::llround(steps(value))));
    it.note(read);
    return value;
}

// twincheck holds the word against its pattern.
std::string word(Site site, Kind kind, Text pattern) {
    Session &it = session();
    Read read = it.question(site, kind);
    read.pattern = pattern;
    if (it.answer(read)) it.text += read.word;
    read.word = kind == Token ? it.token() : it.up_to("\r\n");
    it.note(read);
    if (kind == Line) expect('\n');
    return read.word;
}

// A look ahead binds no later answer. If they disagree, reading the text again shows it.
char character(Site site, bool is_taken) {
    Session &it = session();
    Read read = it.question(site, Character);
    bool is_answered = it.answer(read);
    if (!is_answered) read.word = it.at < it.text.size() ? it.text[it.at] : char(EOFC);
    it.note(read);
    if (is_taken && is_answered) it.text += read.word;
    if (is_taken && it.at < it.text.size()) it.at++;
    return read.word[0];
}

void put_back() {
    Session &it = session();
    if (it.at > 0) it.at--;
    if (it.manner != OwnWay) it.text.resize(it.at);
}

char expect(char wanted) {
    Session &it = session();
    if (it.manner != OwnWay) it.text += wanted;
    if (it.at == it.text.size() || it.text[it.at] != wanted) {
        it.expected(wanted == '\n' ? "its end" : wanted == ' ' ? "a space" : format("`%c`", wanted), it.next());
    }
    return it.text[it.at++];
}

void expect_end() {
    Session &it = session();
    if (it.at < it.text.size()) it.expected("no more", it.next());
    it.has_read_end = true;
}

bool is_at_end(Site site) {
    Session &it = session();
    if (it.asked_end_at != it.at) it.goes_on = goes_on(it, site, it.at < it.text.size());
    it.asked_end_at = it.at;
    return !it.goes_on;
}

bool skips_line_end(Site site) {
    Session &it = session();
    return !goes_on(it, site, it.text[it.at] != '\n') && expect('\n');
}

void skip(const char *blanks, char usual) {
    Session &it = session();
    if (it.manner != OwnWay && !it.text.empty() && !isBlanks(it.text.back())) it.text += usual;
    it.at = std::min(it.text.find_first_not_of(blanks, it.at), it.text.size());
}

bool matches(Text pattern, Text word) {
    Session &it = session();
    Read read = {Line, 0, 0, 0, 0, 0, 0, pattern, word};
    std::string offers = it.offers.substr(it.next_offer);
    it.put(Matching, read), it.talk(), it.take(read);
    it.offers = offers, it.next_offer = 0;
    return read.value;
}
}  // namespace twincheck

#define FORMATTED(text, last, form) \
    va_list arguments;              \
    va_start(arguments, last);      \
    std::string text = twincheck::formatted(form, arguments); \
    va_end(arguments)

std::string format(const char *form, ...) {
    FORMATTED(text, form, form);
    return text;
}

std::string format(const std::string form, ...) {
    FORMATTED(text, form, form.c_str());
    return text;
}

void ensuref(bool holds, const char *form, ...) {
    twincheck::Session &it = twincheck::session();
    it.checks += holds;
    if (holds || it.is_refused) return;
    FORMATTED(why, form, form);
    it.refuse(why);
    if (it.manner != twincheck::Patient) it.end(false);
}

void quitf(TResult result, const char *form, ...) {
    if (result == _ok) exit(0);
    FORMATTED(why, form, form);
    twincheck::session().refuse(why);
    twincheck::session().end(false);
}

void quitif(bool is_over, TResult result, const char *form, ...) {
    if (!is_over) return;
    FORMATTED(why, form, form);
    quit(result, why);
}

std::string trim(const std::string &text) {
    size_t start = text.find_first_not_of(" \t\r\n");
    return start == std::string::npos ? "" : text.substr(start, text.find_last_not_of(" \t\r\n") + 1 - start);
}

std::string compress(const std::string &text) { return text.size() > 60 ? text.substr(0, 57) + "..." : text; }

std::string englishEnding(int number) {
    int last = number % 100 / 10 == 1 ? 0 : number % 10;
    return last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th";
}

// What -fsanitize-coverage=trace-cmp calls.
#define ON_COMPARISON(width, Operand)                                                                    \
    extern "C" void __sanitizer_cov_trace_cmp##width(Operand one, Operand other) { twincheck::compare(one, other); } \
    extern "C" void __sanitizer_cov_trace_const_cmp##width(Operand one, Operand other) { twincheck::compare(one, other); }
ON_COMPARISON(1, uint8_t)
ON_COMPARISON(2, int16_t)
ON_COMPARISON(4, int32_t)
ON_COMPARISON(8, int64_t)
extern "C" void __sanitizer_cov_trace_cmpf(float, float) {}
extern "C" void __sanitizer_cov_trace_cmpd(double, double) {}
extern "C" void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) {
    for (uint64_t at = 0; at < cases[0]; at++) twincheck::compare(value, cases[2 + at]);
}
