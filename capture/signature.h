// What the source says of a kernel's arguments, which a driver at run time mostly does not: names, types and layout.
#pragma once

#include "capture/records.h"
#include "ir/kernel.h"

namespace gridproof::capture {

/// Its fields are all numbers and text, so that it can pass from a worker as records do.
struct Signature {
    enum Kind : std::uint64_t { Unsigned, Signed, Float, Buffer, Local, Image, Opaque };

    /// A scalar argument, or one lane or field of an argument.
    struct Scalar {
        std::string name;
        std::uint64_t kind = Unsigned;
        std::uint64_t byteOffset = 0;
        std::uint64_t bytes = 0;
        std::uint64_t steers = 1; ///< 0 if its value reaches only the data: no address, branch or barrier.

        static auto fields(auto& self) {
            return std::tie(self.name, self.kind, self.byteOffset, self.bytes, self.steers);
        }
    };

    struct Parameter {
        std::string name;
        std::uint64_t kind = Opaque; ///< Buffer, Local, Image, or Opaque for a value or a sampler.
        std::uint64_t elementBytes = 1;
        std::vector<Scalar> scalars;

        static auto fields(auto& self) { return std::tie(self.name, self.kind, self.elementBytes, self.scalars); }
    };

    std::string kernel;
    std::string obstacle; ///< Why the kernel cannot be verified, if it cannot.
    std::vector<Parameter> parameters;

    static auto fields(auto& self) { return std::tie(self.kernel, self.obstacle, self.parameters); }
};

Signature signatureOf(const ir::Kernel& kernel);

} // namespace gridproof::capture
