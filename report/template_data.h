// The values that fill a Mustache template.
#pragma once

#include "report/source_file.h"

#include <kainjow/mustache.hpp>

namespace gridproof::report {

using Data = kainjow::mustache::data;

inline Data record(std::initializer_list<std::pair<const char*, std::string_view>> texts) {
    Data data;
    for (const auto& [key, text] : texts)
        data.set(key, printable(text));
    return data;
}

template <typename Elements, typename Convert>
Data listOf(const Elements& elements, const Convert& convert) {
    Data list(Data::type::list);
    for (const auto& element : elements)
        list.push_back(convert(element));
    return list;
}

} // namespace gridproof::report
