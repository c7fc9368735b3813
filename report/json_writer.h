// Indented JSON whose keys keep the order in which they are written.
#pragma once

#include "report/source_file.h"

#include <llvm/Support/JSON.h>

namespace gridproof::report {

class JsonWriter : public llvm::json::OStream {
public:
    explicit JsonWriter(llvm::raw_ostream& stream) : OStream(stream, 2) {}

    /// An attribute whose value may be in any encoding.
    void text(llvm::StringRef key, std::string_view bytes) { attribute(key, printable(bytes)); }

    void texts(llvm::StringRef key, const std::vector<std::string>& all) {
        attributeArray(key, [&] {
            for (const std::string& one : all)
                value(printable(one));
        });
    }

    /// An array with one object for each element, whose attributes `write` gives.
    template <typename Elements, typename Write>
    void objects(llvm::StringRef key, const Elements& elements, const Write& write) {
        attributeArray(key, [&] {
            for (const auto& element : elements)
                object([&] { write(element); });
        });
    }

    /// An attribute whose value is JSON already.
    void raw(llvm::StringRef key, llvm::StringRef json) {
        attributeBegin(key);
        rawValue(json);
        attributeEnd();
    }
};

/// A document that is one object.
inline std::string writeJson(llvm::function_ref<void(JsonWriter&)> writeAttributes) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    JsonWriter out(stream);
    out.object([&] { writeAttributes(out); });
    return text + '\n';
}

} // namespace gridproof::report
