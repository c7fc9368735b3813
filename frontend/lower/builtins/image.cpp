// OpenCL's images, and CUDA's textures and surfaces.
#include "frontend/lower/builtins/builtin.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/DJB.h>

namespace gridproof::frontend::lower {
namespace {

using ir::AccessKind;
using ir::FloatOp;

constexpr std::uint64_t normalisedCoordinates = 0x1, addressingModes = 0xe;

/// From a type such as `ocl_image2d_array_ro`.
struct ImageType {
    explicit ImageType(const Call& call)
        : isArray(call.type(0).contains("array")), isReadOnly(call.type(0).ends_with("_ro")),
          dimensions(call.type(0).contains("3d") ? 3 : (call.type(0).contains("2d") ? 2 : 1) + (isArray ? 1 : 0)) {}

    bool isArray;
    bool isReadOnly;
    unsigned dimensions;
};

Value extent(const Call& call, unsigned dimension) {
    return call.builder.add(Op::ImageExtent, 32, {call.pointer(0).object}, {}, dimension);
}

void accessImage(Builder& builder, AccessKind kind, Value object, llvm::ArrayRef<Value> coordinates,
                 llvm::ArrayRef<Lane> written = {}) {
    llvm::SmallVector<Value, 4> operands{object};
    llvm::append_range(operands, coordinates);
    operands.resize(4, builder.constant(32, 0));
    for (const Lane& channel : written)
        operands.push_back(channel.bits);
    builder.add(Op::ImageAccess, 0, operands, kind);
}

void accessUnsampled(const Call& call, AccessKind kind, std::size_t expectedArguments) {
    if (call.arguments.size() != expectedArguments)
        call.refuse("names a mipmap level or a sample");
    llvm::SmallVector<Value, 3> coordinates;
    for (unsigned dimension = 0; dimension < ImageType(call).dimensions; ++dimension)
        coordinates.push_back(call.value(1, dimension));
    accessImage(call.builder, kind, call.pointer(0).object, coordinates,
                kind == AccessKind::Write ? call.argument(2).lanes : Lanes());
}

/// Only CLK_ADDRESS_NONE can leave the image. Otherwise texel 0, which every image has, stands in.
void accessSampled(const Call& call) {
    const Value sampler = call.value(1);
    const Value isSafe = isTrue(sampler & addressingModes);
    if (isSafe.constant() == 1)
        return;
    const ImageType type(call);
    llvm::SmallVector<Value, 3> coordinates;
    // The layer of an array is always clamped.
    for (unsigned dimension = 0; dimension < type.dimensions - (type.isArray ? 1 : 0); ++dimension) {
        Value x = call.value(2, dimension);
        if (call.argument(2).isFloat) {
            const Value scaled = floating(FloatOp::Mul, {x, floating(FloatOp::FromSigned, {extent(call, dimension)})});
            x = select(isTrue(sampler & normalisedCoordinates), scaled, x);
            x = floating(FloatOp::ToSignedSaturated, {floating(FloatOp::Floor, {x})});
        }
        coordinates.push_back(select(isSafe, x.like(0), x));
    }
    accessImage(call.builder, AccessKind::Read, call.pointer(0).object, coordinates);
}

/// A function of all the arguments from `first` on. `kind` keeps apart the reads that decode a texel differently.
Lanes texels(const Call& call, Value object, std::size_t first, unsigned kind) {
    llvm::SmallVector<Value> operands{object};
    for (std::size_t index = first; index < call.arguments.size(); ++index)
        for (std::size_t lane = 0; lane < call.arguments[index].lanes.size(); ++lane)
            operands.push_back(call.value(index, lane));
    operands.push_back(call.builder.constant(32, kind));
    Lanes lanes;
    for (const Field& field : call.result.fields)
        lanes.push_back(call.builder.add(Op::Texel, field.width, operands, {}, lanes.size()));
    return lanes;
}

Lanes readImage(Call& call) {
    const bool isSampled = call.type(1).contains("sampler");
    if (isSampled)
        accessSampled(call);
    else
        accessUnsampled(call, AccessKind::Read, 2);
    if (!ImageType(call).isReadOnly)
        return call.builder.arbitrary(Op::Unknown, call.result, "a texel of an image that the kernel may write");
    return texels(call, call.pointer(0).object, 1,
                  call.option<unsigned>() * 2 + (call.arguments.back().isFloat ? 1 : 0));
}

Value writeImage(Call& call) {
    accessUnsampled(call, AccessKind::Write, 3);
    return {};
}

Lanes allExtents(Call& call) {
    Lanes lanes;
    for (unsigned dimension = 0; dimension < call.result.fields.size(); ++dimension)
        lanes.push_back(dimension < 3 ? extent(call, dimension) : call.builder.constant(32, 0));
    return lanes;
}

/// A fetch never fails. All textures are one object, whose texels depend on the handle too.
Lanes fetchTexture(Call& call) {
    call.requireNoPointers();
    if (!call.shared.textures.object)
        call.shared.textures =
            call.builder.newObject({.name = "textures", .space = ir::Space::Image, .imageDimensions = 3});
    return texels(call, call.shared.textures.object, 0,
                  llvm::djbHash(call.callee.name) << 1 | (call.argument(1).isFloat ? 1 : 0));
}

/// Each handle that is an argument or a variable is an image of its own, of texels of `bytes` bytes.
Value surfaceOf(const Call& call, Value handle, std::uint64_t bytes, unsigned dimensions) {
    Builder& builder = call.builder;
    const Lane variable = asAddress(handle);
    if (handle->op != Op::Scalar && !(variable.object && builder.objectOf(variable)))
        call.refuse("uses a surface that is not an argument of the kernel");
    Lane& surface = call.shared.surfaces[variable.object ? variable.object.id : handle.id];
    if (!surface.object)
        surface = builder.newObject({.name = variable.object ? builder.objectOf(variable)->name
                                                             : builder.kernel.scalars[handle->immediate].name,
                                     .space = ir::Space::Image,
                                     .elementBytes = bytes,
                                     .imageDimensions = dimensions});
    if (builder.objectOf(surface)->elementBytes != bytes || builder.objectOf(surface)->imageDimensions != dimensions)
        call.refuse("uses one surface with two types");
    return surface.object;
}

/// (handle, boundary mode, bytes of a texel, dimensions, x in bytes, y, z[, texel]). `option` is the kind of access.
Lanes accessSurface(Call& call) {
    enum BoundaryMode : unsigned { Zero, Clamp, Trap };
    Builder& builder = call.builder;
    const Value surface = surfaceOf(call, call.value(0), call.constant(2), call.constant(3));
    llvm::SmallVector<Value, 3> coordinates{call.value(4).apply(Op::SDiv, call.constant(2)), call.value(5),
                                            call.value(6)};
    coordinates.resize(std::min<std::size_t>(call.constant(3), 3));
    Value happens = builder.constant(1, 1);
    for (unsigned dimension = 0; dimension < coordinates.size(); ++dimension) {
        Value& x = coordinates[dimension];
        const Value size = builder.add(Op::ImageExtent, 32, {surface}, {}, dimension);
        if (call.constant(1) == Clamp)
            x = minimum(maximum(x, x.like(0), true), size - 1, true);
        if (call.constant(1) == Zero)
            happens = happens & x.less(size);
    }
    const Lanes written = call.option<AccessKind>() == AccessKind::Write ? call.argument(7).lanes : Lanes();
    builder.when(happens, [&] { accessImage(builder, call.option<AccessKind>(), surface, coordinates, written); });
    return builder.arbitrary(Op::Unknown, call.result, "a texel of a surface");
}

constexpr Builtin openCl[]{
    {"read_imagef", readImage, 0},
    {"read_imagei", readImage, 1},
    {"read_imageui", readImage, 2},
    {"read_imageh", readImage, 3},
    {"write_imagef write_imagei write_imageui write_imageh", writeImage},
    {"get_image_width", [](Call& call) { return extent(call, 0); }},
    {"get_image_height", [](Call& call) { return extent(call, 1); }},
    {"get_image_depth", [](Call& call) { return extent(call, 2); }},
    {"get_image_array_size", [](Call& call) { return extent(call, ImageType(call).dimensions - 1); }},
    {"get_image_dim", allExtents},
    {"get_image_channel_data_type get_image_channel_order get_image_num_*",
     [](Call& call) { return call.unknownResult(); }},
    {"__translate_sampler_initializer", [](Call& call) { return call.value(0); }},
};

constexpr Builtin cuda[]{
    {"tex1D* tex2D* tex3D* texCubemap* llvm.nvvm.tex.* llvm.nvvm.tld4.*", fetchTexture},
    {"__gridproof_surface_read", accessSurface, AccessKind::Read},
    {"__gridproof_surface_write", accessSurface, AccessKind::Write},
};

} // namespace

Family imageBuiltins() { return {openCl, cuda}; }

} // namespace gridproof::frontend::lower
