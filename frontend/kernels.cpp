#include "frontend/kernels.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>

namespace gridproof::frontend {
namespace {

using llvm::dyn_cast;
using Kind = Shape::Kind;

/// CUDA's limit, which is above that of any OpenCL device.
constexpr std::uint64_t maximumParameterBytes = 32764;

class Shaper {
public:
    explicit Shaper(const clang::ASTContext& of) : context(of) {}

    Shape shape(clang::QualType type, bool inMemory) const {
        if (const auto* atomic = type->getAs<clang::AtomicType>())
            type = atomic->getValueType();
        Shape result{.type = context.removeAddrSpaceQualType(type).getUnqualifiedType().getAsString(
                         context.getPrintingPolicy())};
        if (type->isIncompleteArrayType())
            return sequence(result, Kind::Array, context.getAsArrayType(type)->getElementType(), 0, inMemory);
        if (type->isIncompleteType() || type->isFunctionType() || type->isDependentType() || type->containsErrors())
            return result;
        const clang::RecordDecl* record = type->getAsRecordDecl();
        if (record != nullptr && record->isInvalidDecl())
            return result;
        result.bytes = context.getTypeSize(type) / 8;
        result.alignment = context.getTypeAlign(type) / 8;

        if (type->isImageType()) {
            // "image2d_array_t" has three.
            const std::string name = type.getCanonicalType().getAsString();
            result.kind = Kind::Image;
            result.count = name[name.find("image") + 5] - '0' + (name.find("array") != std::string::npos ? 1 : 0);
        } else if (type->isFunctionPointerType()) {
            result.kind = Kind::Integer; // It is no buffer, and may equal any function's address.
        } else if ((type->isPointerType() || type->isReferenceType()) && !inMemory) {
            result.kind = Kind::Pointer;
            result.space = spaceOf(type->getPointeeType());
            result.members.push_back(shape(type->getPointeeType(), true));
        } else if (const auto* array = context.getAsConstantArrayType(type)) {
            return sequence(result, Kind::Array, array->getElementType(), array->getZExtSize(), inMemory);
        } else if (const auto* vector = type->getAs<clang::VectorType>()) {
            return sequence(result, Kind::Vector, vector->getElementType(), vector->getNumElements(), inMemory);
        } else if (record != nullptr) {
            result.kind = Kind::Record;
            addFields(result, *record->getDefinition(), 0, inMemory);
        } else if (result.bytes > 8 && type->isIntegerType()) {
            return sequence(result, Kind::Array, context.UnsignedLongLongTy, result.bytes / 8, inMemory);
        } else if (type->isIntegralOrEnumerationType()) {
            result.kind = type->isBooleanType() ? Kind::Bool : Kind::Integer;
            result.isSigned = type->isSignedIntegerOrEnumerationType();
        } else if (type->isRealFloatingType() && result.bytes <= 8) {
            result.kind = type->isBFloat16Type() ? Kind::Integer : Kind::Float;
        }
        return result;
    }

    Position position(const clang::Decl& declaration) const {
        const clang::PresumedLoc where = context.getSourceManager().getPresumedLoc(declaration.getLocation());
        return where.isValid() ? Position{where.getFilename(), where.getLine(), where.getColumn()} : Position{};
    }

private:
    static ir::Space spaceOf(clang::QualType pointee) {
        switch (pointee.getAddressSpace()) {
        case clang::LangAS::opencl_local: return ir::Space::Local;
        case clang::LangAS::opencl_constant: return ir::Space::Constant;
        default: return ir::Space::Global;
        }
    }

    Shape sequence(Shape result, Kind kind, clang::QualType element, std::uint64_t count, bool inMemory) const {
        result.kind = kind;
        result.count = count;
        result.members.push_back(shape(element, inMemory));
        return result;
    }

    void addFields(Shape& into, const clang::RecordDecl& record, std::uint64_t start, bool inMemory) const {
        const clang::ASTRecordLayout& layout = context.getASTRecordLayout(&record);
        std::vector<const clang::ValueDecl*> captures;
        if (const auto* derived = dyn_cast<clang::CXXRecordDecl>(&record)) {
            for (const clang::CXXBaseSpecifier& base : derived->bases())
                if (const auto* parent = base.getType()->getAsCXXRecordDecl(); !base.isVirtual())
                    addFields(into, *parent, start + layout.getBaseClassOffset(parent).getQuantity(), inMemory);
            if (derived->isLambda())
                for (const clang::LambdaCapture& capture : derived->captures())
                    captures.push_back(capture.capturesVariable() ? capture.getCapturedVar() : nullptr);
        }
        for (const clang::FieldDecl* field : record.fields()) {
            const unsigned index = field->getFieldIndex();
            const std::uint64_t bit = start * 8 + layout.getFieldOffset(index);
            if (field->isAnonymousStructOrUnion()) {
                addFields(into, *field->getType()->getAsRecordDecl(), bit / 8, inMemory);
                continue;
            }
            Shape member;
            if (field->isBitField()) {
                member.bytes = (bit % 8 + field->getBitWidthValue(context) + 7) / 8;
                member = sequence(member, Kind::Array, context.UnsignedCharTy, member.bytes, inMemory);
            } else {
                member = shape(field->getType(), inMemory);
                const bool isCapture = index < captures.size() && captures[index] != nullptr;
                member.name = (isCapture ? captures[index] : field)->getNameAsString();
            }
            member.offset = bit / 8;
            member.position = position(*field);
            into.members.push_back(std::move(member));
        }
    }

    const clang::ASTContext& context;
};

/// Splits one parameter into the kernel's scalars and objects. Of a union, each byte goes to the first member with it.
class Flattener {
public:
    Flattener(ir::Kernel& into, const Shape& whole) : kernel(into), taken(whole.bytes) {
        kernel.parameters.push_back({.name = whole.name, .type = whole.type, .bytes = whole.bytes});
        add(whole, whole.name, 0, whole.position);
        std::ranges::sort(kernel.parameters.back().parts, {}, &ir::Parameter::Part::byteOffset);
    }

private:
    void add(const Shape& shape, const std::string& name, std::uint64_t offset, const Position& declaration) {
        switch (shape.kind) {
        case Kind::Record:
            for (const Shape& field : shape.members)
                add(field, name + "." + (field.name.empty() ? fmt::format("<byte {}>", field.offset) : field.name),
                    offset + field.offset, declaration);
            break;
        case Kind::Array:
        case Kind::Vector:
            for (std::uint64_t i = 0; i < shape.count; ++i)
                add(shape.members[0], name + suffix(shape, i), offset + i * shape.members[0].bytes, declaration);
            break;
        case Kind::Opaque: break;
        default: addLeaf(shape, name, offset, declaration);
        }
    }

    static std::string suffix(const Shape& shape, std::uint64_t index) {
        if (shape.kind == Kind::Array)
            return fmt::format("[{}]", index);
        return shape.count <= 4 ? fmt::format(".{}", "xyzw"[index]) : fmt::format(".s{:x}", index);
    }

    void addLeaf(const Shape& shape, const std::string& name, std::uint64_t offset, const Position& declaration) {
        const auto first = taken.begin() + static_cast<std::ptrdiff_t>(offset);
        const auto last = first + static_cast<std::ptrdiff_t>(shape.bytes);
        if (std::find(first, last, true) != last) {
            for (std::uint64_t i = 0; i < shape.bytes; ++i)
                if (!taken[offset + i])
                    addLeaf({.kind = Kind::Integer, .bytes = 1}, fmt::format("{}.<byte {}>", name, i), offset + i, {});
            return;
        }
        std::fill(first, last, true);
        ir::Parameter::Part& part = kernel.parameters.back().parts.emplace_back(ir::Parameter::Part{offset});
        if (shape.kind != Kind::Pointer && shape.kind != Kind::Image) {
            part.scalar = kernel.scalars.size();
            kernel.scalars.push_back({name, static_cast<std::uint8_t>(shape.bytes * 8), shape.isSigned,
                                      shape.kind == Kind::Float, shape.kind == Kind::Bool ? 1 : ~0ULL});
            return;
        }
        part.object = kernel.objects.size();
        ir::Object object{.name = name, .space = shape.space, .isArgument = true, .declaration = declaration};
        if (shape.kind == Kind::Image) {
            object.space = ir::Space::Image;
            object.imageDimensions = shape.count;
            object.elementType = shape.type;
        } else {
            object.elementBytes = std::max<std::uint64_t>(shape.members[0].bytes, 1);
            object.alignment = shape.members[0].alignment;
            object.elementType = shape.members[0].type;
        }
        kernel.objects.push_back(std::move(object));
    }

    ir::Kernel& kernel;
    std::vector<bool> taken;
};

void visitDeclarations(const clang::DeclContext& scope, const std::function<void(clang::Decl&)>& visit) {
    for (clang::Decl* declaration : scope.noload_decls()) {
        if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
            visitDeclarations(*llvm::cast<clang::DeclContext>(declaration), visit);
        else
            visit(*declaration);
    }
}

bool isKernel(const clang::FunctionDecl& function) {
    return function.hasAttr<clang::OpenCLKernelAttr>() || function.hasAttr<clang::CUDAGlobalAttr>();
}

/// Parameters may have no name, and those of a pack have the same one.
std::vector<std::string> parameterNames(const clang::FunctionDecl& kernel) {
    std::vector<std::string> names;
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
        const std::string name = parameter->getNameAsString();
        const bool isUnique = !name.empty() && llvm::count_if(kernel.parameters(), [&](const auto* other) {
                                                   return other->getName() == name;
                                               }) == 1;
        names.push_back(isUnique ? name : fmt::format("{}_{}", name.empty() ? "argument" : name, names.size()));
    }
    return names;
}

const clang::Decl* definitionOf(const clang::Decl* declaration) {
    if (const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration))
        return function->isDefined() ? function->getDefinition() : function;
    const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(declaration);
    if (variable == nullptr || !variable->hasGlobalStorage() || variable->isStaticLocal())
        return nullptr;
    if (const clang::VarDecl* definition = variable->getDefinition())
        return definition;
    return variable->getActingDefinition() != nullptr ? variable->getActingDefinition() : variable;
}

const clang::Decl* destructorOf(clang::QualType type) {
    const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    return record != nullptr && record->hasDefinition() && !record->hasTrivialDestructor() ? record->getDestructor()
                                                                                           : nullptr;
}

} // namespace

Shape shapeOf(const clang::ASTContext& context, clang::QualType type) { return Shaper(context).shape(type, false); }

void forEachDeclaration(const Parse& parse, const std::function<void(clang::Decl&)>& visit) {
    visitDeclarations(*parse.context().getTranslationUnitDecl(), visit);
}

void forEachNode(const clang::Stmt* root, const std::function<void(const clang::Stmt&)>& visit) {
    std::vector<const clang::Stmt*> pending{root};
    while (!pending.empty()) {
        const clang::Stmt* node = pending.back();
        pending.pop_back();
        if (node == nullptr)
            continue;
        visit(*node);
        const auto first = static_cast<std::ptrdiff_t>(pending.size());
        if (const auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(node))
            pending.push_back(argument->getExpr());
        if (const auto* initialiser = dyn_cast<clang::CXXDefaultInitExpr>(node))
            pending.push_back(initialiser->getExpr());
        llvm::append_range(pending, node->children());
        std::reverse(pending.begin() + first, pending.end());
    }
}

std::vector<const clang::Decl*> usedBy(const clang::Decl& root) {
    llvm::SetVector<const clang::Decl*, std::vector<const clang::Decl*>> used;
    const auto use = [&](const clang::Decl* declaration) {
        if (const clang::Decl* definition = definitionOf(declaration))
            used.insert(definition);
    };
    const std::function<void(const clang::Stmt&)> visit = [&](const clang::Stmt& node) {
        if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&node))
            use(reference->getDecl());
        else if (const auto* member = dyn_cast<clang::MemberExpr>(&node))
            use(member->getMemberDecl());
        else if (const auto* allocation = dyn_cast<clang::CXXNewExpr>(&node))
            use(allocation->getOperatorNew());
        else if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&node))
            use(construction->getConstructor());
        if (const auto* value = dyn_cast<clang::Expr>(&node); value && value->isPRValue() && !value->getType().isNull())
            use(destructorOf(value->getType()));
    };
    use(&root);
    for (std::size_t next = 0; next < used.size();) { // It grows on the way.
        const clang::Decl* declaration = used[next++];
        forEachNode(declaration->getBody(), visit);
        if (const auto* variable = dyn_cast<clang::VarDecl>(declaration))
            forEachNode(variable->getAnyInitializer(), visit);
        if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(declaration))
            for (const clang::CXXCtorInitializer* initialiser : constructor->inits())
                forEachNode(initialiser->getInit(), visit);
    }
    return used.takeVector();
}

std::vector<clang::FunctionDecl*> findKernels(const Parse& parse) {
    llvm::SetVector<clang::FunctionDecl*, std::vector<clang::FunctionDecl*>> kernels;
    forEachDeclaration(parse, [&](clang::Decl& declaration) {
        clang::FunctionDecl* function = declaration.getAsFunction();
        if (function == nullptr || !isKernel(*function) || !parse.isUserCode(function->getLocation()) ||
            !(function->isThisDeclarationADefinition() || function->isInvalidDecl()))
            return;
        kernels.insert(function);
        if (const clang::FunctionTemplateDecl* generic = function->getDescribedFunctionTemplate())
            for (clang::FunctionDecl* instance : generic->specializations())
                if (instance->isTemplateInstantiation() && (instance->isDefined() || instance->isUsed()))
                    kernels.insert(instance->isDefined() ? instance->getDefinition() : instance);
    });
    return kernels.takeVector();
}

KernelInfo describe(const Parse& parse, const clang::FunctionDecl& kernel) {
    const clang::FunctionDecl* pattern = kernel.getTemplateInstantiationPattern();
    const clang::FunctionDecl& written = pattern != nullptr ? *pattern : kernel;
    const LineRange lines = parse.lines({written.getOuterLocStart(), written.getEndLoc()});
    KernelInfo info{.position = parse.position(written.getLocation()),
                    .firstLine = lines.first,
                    .lastLine = lines.last,
                    .parameters = parameterNames(kernel)};
    if (const clang::FunctionTemplateDecl* generic = written.getDescribedFunctionTemplate())
        info.firstLine = parse.lines(generic->getSourceRange()).first;

    clang::PrintingPolicy policy = parse.context().getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    policy.SuppressDefaultTemplateArgs = false;
    llvm::raw_string_ostream stream(info.name);
    kernel.getNameForDiagnostic(stream, policy, true);
    return info;
}

Interface interfaceOf(const Parse& parse, const clang::FunctionDecl& kernel) {
    const Shaper shaper(parse.context());
    Interface interface{.position = parse.position(kernel.getLocation())};
    const std::vector<std::string> names = parameterNames(kernel);
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
        Shape shape = shaper.shape(parameter->getType(), false);
        shape.name = names[interface.parameters.size()];
        shape.position = shaper.position(*parameter);
        if (shape.bytes > maximumParameterBytes)
            throw InputError(shape.position, fmt::format("`{}` has {} bytes, and a kernel can receive at most {}",
                                                         shape.name, shape.bytes, maximumParameterBytes));
        interface.parameters.push_back(std::move(shape));
    }
    if (const auto* size = kernel.getAttr<clang::ReqdWorkGroupSizeAttr>())
        interface.requiredLocalSize = {size->getXDim(), size->getYDim(), size->getZDim()};
    if (const auto* size = kernel.getAttr<clang::OpenCLIntelReqdSubGroupSizeAttr>())
        interface.requiredSubGroupSize = size->getSubGroupSize();
    if (const auto* bounds = kernel.getAttr<clang::CUDALaunchBoundsAttr>())
        if (const auto threads = bounds->getMaxThreads()->getIntegerConstantExpr(parse.context()))
            interface.maximumGroupSize = threads->getLimitedValue(~0U);
    return interface;
}

ir::Kernel signatureOf(const KernelInfo& info, const Interface& interface, const Invocation& invocation) {
    ir::Kernel kernel{.name = info.name, .language = invocation.language, .position = info.position};
    kernel.scopesMustMatch = invocation.openClVersion >= 200;
    kernel.objects = {{.name = "null", .bytes = 0}, {.name = "unknown"}};
    for (const Shape& parameter : interface.parameters)
        const Flattener flattener(kernel, parameter);
    return kernel;
}

} // namespace gridproof::frontend
