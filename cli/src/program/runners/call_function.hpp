// Calls a function on the JSON list in twincheck.case, and writes its value to twincheck.answer, as
// value.rs describes. It comes before the user's source, out of reach of that source's macros.
//
// TWINCHECK_TYPES and TWINCHECK_PARAMETERS name as many types as there are arguments, so that a
// helper with the same name and other parameters is passed over.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace twincheck {
class Reader {
    std::FILE *file = std::fopen("twincheck.case", "r");

    bool takes(char wanted) {
        char found = 0;
        std::fscanf(file, " %c", &found);
        return found == wanted || (std::ungetc(found, file), false);
    }

    static void require(bool holds, const char *what) {
        if (holds) return;
        std::fprintf(stderr, "the call does not fit: a parameter takes %s\n", what);
        std::exit(1);
    }

public:
    void open_list() { require(takes('['), "a list"); }
    bool has_item() { return takes(','), !takes(']'); }

    template <class T> std::enable_if_t<std::is_integral<T>::value> get(T &value) {
        long long whole;
        require(std::fscanf(file, "%lld", &whole) == 1 && !takes('.'), "an integer");
        value = T(whole);
        require(static_cast<long long>(value) == whole && (std::is_signed<T>::value || whole >= 0), "a narrower integer");
    }
    template <class T> std::enable_if_t<std::is_floating_point<T>::value> get(T &value) {
        char token[400];
        require(std::fscanf(file, " %399[-0-9.]", token) == 1, "a number");
        value = sizeof(T) > sizeof(double) ? T(std::strtold(token, nullptr)) : T(std::strtod(token, nullptr));
        require(std::string(token).find('.') != std::string::npos || value == std::strtold(token, nullptr), "a float, which would round this integer");
    }
    void get(std::string &text) {
        require(takes('"'), "a string");
        for (int next; (next = std::fgetc(file)) != '"';) text += char(next == '\\' ? std::fgetc(file) : next);
    }
    void get(char &letter) {
        std::string text;
        get(text);
        require(text.size() == 1, "one character");
        letter = text[0];
    }
    void get(std::vector<char> &letters) {
        if (!takes('"')) return get<char>(letters);
        std::string text;
        std::ungetc('"', file), get(text);
        letters.assign(text.begin(), text.end());
    }
    template <class T> void get(std::vector<T> &items) {
        for (open_list(); has_item();) {
            T item{};
            get(item), items.push_back(std::move(item));
        }
    }
    template <class A, class B> void get(std::pair<A, B> &pair) {
        open_list(), get(pair.first), has_item(), get(pair.second);
        require(!has_item(), "a pair");
    }
};

struct Writer {
    std::FILE *file = std::fopen("twincheck.answer", "w");

    template <class T> std::enable_if_t<std::is_integral<T>::value> put(T value) {
        std::fputs(std::to_string(value).c_str(), file);
    }
    template <class T> std::enable_if_t<std::is_floating_point<T>::value> put(T value) {
        std::fprintf(file, "%.17e", double(value));
    }
#ifdef __SIZEOF_INT128__
    void put(unsigned __int128 value) {
        if (value >= 10) put(value / 10);
        std::fputc('0' + int(value % 10), file);
    }
    void put(__int128 value) { value < 0 ? (std::fputc('-', file), put(-static_cast<unsigned __int128>(value))) : put(static_cast<unsigned __int128>(value)); }
#endif
    void put(bool value) { std::fputs(value ? "true" : "false", file); }
    void put(char letter) { put(std::string(1, letter)); }
    void put(const char *text) { put(std::string(text)); }
    void put(const std::string &text) {
        std::fputc('"', file);
        for (unsigned char byte : text) std::fprintf(file, byte < ' ' || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
        std::fputc('"', file);
    }
    template <class T> auto put(const T &items) -> decltype(items.begin(), void()) { put_all(items, 0, 0); }
    template <class T, class = typename T::mapped_type> void put_all(const T &entries, int, int) {
        put_between("{}", entries, [&](const auto &entry) { put(entry.first), std::fputc(':', file), put(entry.second); });
    }
    template <class T, class = typename T::hasher> void put_all(const T &items, int, long) {
        put_between(items.empty() ? "[]" : "{}", items, [&](const auto &item) { put(item); });
    }
    template <class T> void put_all(const T &items, long, long) {
        put_between("[]", items, [&](const auto &item) { put(item); });
    }
    template <class T, class Put> void put_between(const char *brackets, const T &items, Put put_one) {
        std::fputc(brackets[0], file);
        const char *separator = "";
        for (const typename T::value_type &item : items) std::fputs(separator, file), put_one(item), separator = ",";
        std::fputc(brackets[1], file);
    }
    template <class A, class B> void put(const std::pair<A, B> &pair) {
        std::fputc('[', file), put(pair.first), std::fputc(',', file), put(pair.second), std::fputc(']', file);
    }

    template <class Call> void put_result(Call call, std::false_type) { put(call()); }
    template <class Call> void put_result(Call call, std::true_type) { call(), std::fputs("null", file); }
};

template <class... Parameters, class Function, size_t... At> int run(Function function, std::index_sequence<At...>) {
    std::tuple<std::decay_t<Parameters>...> arguments;
    Reader reader;
    reader.open_list();
    (void)std::initializer_list<int>{(reader.has_item(), reader.get(std::get<At>(arguments)), 0)...};
    auto call = [&] { return function(std::forward<Parameters>(std::get<At>(arguments))...); };
    Writer writer;
    writer.put_result(call, std::is_void<decltype(call())>());
    return std::fclose(writer.file) != 0;
}

template <class Result, TWINCHECK_TYPES> int call(Result (*function)(TWINCHECK_PARAMETERS)) {
    return run<TWINCHECK_PARAMETERS>(function, std::index_sequence_for<TWINCHECK_PARAMETERS>());
}

template <class Result, class Class, TWINCHECK_TYPES> int call(Result (Class::*method)(TWINCHECK_PARAMETERS)) {
    auto function = [method](auto &&...arguments) { return (new Class()->*method)(std::forward<decltype(arguments)>(arguments)...); };
    return run<TWINCHECK_PARAMETERS>(function, std::index_sequence_for<TWINCHECK_PARAMETERS>());
}

template <class Result, class Class, TWINCHECK_TYPES> int call(Result (Class::*method)(TWINCHECK_PARAMETERS) const) {
    return call(reinterpret_cast<Result (Class::*)(TWINCHECK_PARAMETERS)>(method));
}
}  // namespace twincheck

// LeetCode supplies these lines itself.
#ifdef TWINCHECK_PRELUDE
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif
using namespace std;
#endif

#define main twincheck_unused_main
