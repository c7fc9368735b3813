// Records as bytes. A number is eight bytes in the machine's order, and everything else is numbers and text:
// a string or a vector follows its length, a variant its index, and a struct is its `fields` one after another.
#pragma once

#include "capture/records.h"

#include <cstring>

namespace gridproof::capture {

class Writer {
public:
    void put(std::uint64_t number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); }

    void put(const std::string& text) {
        put(text.size());
        bytes += text;
    }

    template <typename T>
    void put(const std::vector<T>& items) {
        put(items.size());
        for (const T& item : items)
            put(item);
    }

    template <typename T>
    void put(const std::optional<T>& item) {
        put(std::uint64_t{item.has_value()});
        if (item)
            put(*item);
    }

    template <typename... Ts>
    void put(const std::variant<Ts...>& choice) {
        put(choice.index());
        std::visit([this](const auto& item) { this->put(item); }, choice);
    }

    template <typename T>
        requires std::is_class_v<T>
    void put(const T& item) {
        std::apply([&](const auto&... field) { (this->put(field), ...); }, T::fields(item));
    }

    std::string bytes;
};

/// Each `take` is false if the bytes are cut short or make no sense.
class Reader {
public:
    explicit Reader(std::string_view bytes) : rest(bytes) {}

    bool take(std::uint64_t& number) {
        if (rest.size() < sizeof number)
            return false;
        std::memcpy(&number, rest.data(), sizeof number);
        rest.remove_prefix(sizeof number);
        return true;
    }

    bool take(std::string& text) {
        std::uint64_t size = 0;
        if (!take(size) || size > rest.size())
            return false;
        text = rest.substr(0, size);
        rest.remove_prefix(size);
        return true;
    }

    template <typename T>
    bool take(std::vector<T>& items) {
        std::uint64_t size = 0;
        if (!take(size))
            return false;
        // Growing item by item keeps a damaged length from allocating more than the input holds.
        while (items.size() < size)
            if (!take(items.emplace_back()))
                return false;
        return true;
    }

    template <typename T>
    bool take(std::optional<T>& item) {
        std::uint64_t present = 0;
        return take(present) && (present == 0 || (present == 1 && take(item.emplace())));
    }

    template <typename... Ts>
    bool take(std::variant<Ts...>& choice) {
        std::uint64_t index = 0;
        std::uint64_t candidate = 0;
        return take(index) && ((candidate++ == index && take(choice.template emplace<Ts>())) || ...);
    }

    template <typename T>
        requires std::is_class_v<T>
    bool take(T& item) {
        return std::apply([&](auto&... field) { return (this->take(field) && ...); }, T::fields(item));
    }

private:
    std::string_view rest;
};

template <typename T>
std::string encode(const T& item) {
    Writer writer;
    writer.put(item);
    return std::move(writer.bytes);
}

} // namespace gridproof::capture
