// The layout of a type, free of Clang: what a signature is flattened from and what `params.tile[2].x` is resolved in.
#pragma once

#include "ir/kernel.h"

namespace clang {
class ASTContext;
class QualType;
} // namespace clang

namespace gridproof::frontend {

struct Shape {
    enum class Kind : std::uint8_t { Integer, Bool, Float, Pointer, Image, Record, Array, Vector, Opaque };

    Kind kind = Kind::Opaque;
    std::string type; ///< As written.
    std::uint64_t bytes = 0;
    std::uint64_t alignment = 1;
    bool isSigned = false;
    std::uint64_t count = 0;             ///< Elements, lanes, or an image's dimensions.
    ir::Space space = ir::Space::Global; ///< That a pointer points into.

    /// A record's fields, those of its bases and anonymous members among them. Otherwise the one element or pointee.
    std::vector<Shape> members;
    std::string name;         ///< As a field; empty for the storage of bit-fields.
    std::uint64_t offset = 0; ///< As a field.
    Position position;        ///< As a field or a parameter.
};

/// Pointers inside a pointee are Opaque, which ends the recursion.
Shape shapeOf(const clang::ASTContext& context, clang::QualType type);

} // namespace gridproof::frontend
