// Inline PTX, statement by statement. An instruction on registers alone leaves its destination unknown; moves, plain
// loads and stores, barriers and fences are modelled; anything else is refused, as it may touch memory.
#include "frontend/lower/builtins/builtin.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gridproof::frontend::lower {
namespace {

using llvm::StringRef;

constexpr StringRef registerInstructions =
    "abs activemask add addc and bfe bfi bfind bmsk brev clz cnot copysign cos cvt cvta div dp2a dp4a ex2 fma fns "
    "isspacep lg2 lop3 mad mad24 madc max min mov mul mul24 nanosleep neg not or popc prefetch prefetchu prmt rcp rem "
    "rsqrt sad selp set setp shf shl shr sin slct sqrt sub subc szext tanh testp vabsdiff vabsdiff2 vabsdiff4 vadd "
    "vadd2 "
    "vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 vmin4 vset vset2 vset4 vshl vshr vsub vsub2 vsub4 xor";
/// On registers too, but every lane of the warp must take part.
constexpr StringRef warpInstructions = "mma movmatrix";
constexpr StringRef maskedInstructions = "shfl vote match redux";
/// What a plain load or store may say besides its type.
constexpr StringRef plainQualifiers = "global shared local const weak volatile nc ca cg cs lu cv wb wt v2 v4 v8";

bool isAmong(StringRef word, StringRef words) { return llvm::is_contained(llvm::split(words, ' '), word); }

struct Statement {
    bool isGuarded = false;
    StringRef text;
    llvm::SmallVector<StringRef> opcode; ///< `ld.global.f32` has three parts.
    llvm::SmallVector<StringRef> operands;

    bool has(StringRef qualifier) const { return llvm::is_contained(opcode, qualifier); }
};

Statement parse(StringRef text) {
    constexpr StringRef blank = " \t\r\n";
    Statement statement;
    text = text.ltrim("{} \t\r\n").rtrim(blank);
    statement.isGuarded = text.starts_with("@");
    if (statement.isGuarded)
        text = llvm::getToken(text).second.ltrim(blank);
    const std::size_t end = text.find_first_of(" \t\r\n[{$");
    statement.text = text.take_front(end);
    statement.text.split(statement.opcode, '.');
    for (StringRef rest = text.substr(end).trim(blank); !rest.empty();) {
        const std::size_t comma = rest.find(',', rest.starts_with("{") ? rest.find('}') : 0);
        statement.operands.push_back(rest.take_front(comma).rtrim(blank));
        rest = rest.substr(comma).substr(1).ltrim(blank);
    }
    return statement;
}

class Interpreter {
public:
    explicit Interpreter(Call& call) : call(call), builder(call.builder) {
        llvm::SmallVector<StringRef> constraints;
        StringRef(call.callee.parameters[1]).split(constraints, ',', -1, false);
        if (StringRef(call.callee.parameters[1]).contains('*') || StringRef(call.callee.parameters[0]).contains("${"))
            throw NotModelled("inline assembly with an operand in memory or with a modifier");
        registers = builder.arbitrary(Op::Unknown, call.result, "the result of inline PTX");
        for (std::size_t input = 0; input < call.arguments.size(); ++input) {
            registers.push_back(call.argument(input).lanes[0]);
            if (unsigned tied = 0; !constraints[registers.size() - 1].getAsInteger(10, tied))
                registers[tied] = registers.back();
        }
    }

    Lanes run() {
        std::string code;
        for (const StringRef line : llvm::split(call.callee.parameters[0], '\n'))
            code += line.split("//").first.str() + "\n";
        for (const StringRef text : llvm::split(code, ';'))
            if (const Statement statement = parse(text); !statement.opcode[0].empty() && !call.exits)
                execute(statement);
        registers.resize(call.result.fields.size());
        return registers;
    }

private:
    [[noreturn]] static void refuse(const Statement& statement) {
        throw NotModelled("the PTX instruction `" + statement.text.str() + "`");
    }

    /// The C operand that `$3` names.
    Lane* registerOf(StringRef operand) {
        unsigned index = 0;
        operand = operand.trim();
        return operand.consume_front("$") && !operand.getAsInteger(10, index) && index < registers.size()
                   ? &registers[index]
                   : nullptr;
    }

    Value read(StringRef operand, unsigned width) {
        if (const Lane* source = registerOf(operand))
            return builder.bitsOf(*source).resize(width);
        if (std::int64_t number = 0; !operand.trim().getAsInteger(0, number))
            return builder.constant(width, number);
        const Value special = specialRegister(builder, operand.trim().ltrim('%'));
        return special ? special.resize(width) : builder.unknown(width, "a register of inline PTX");
    }

    void write(StringRef operand, Value value, bool isSigned = false) {
        if (Lane* target = registerOf(operand))
            *target = value.resize(target->bits.width(), isSigned);
    }

    static llvm::SmallVector<StringRef> elementsOf(StringRef operand) {
        llvm::SmallVector<StringRef> elements;
        llvm::SplitString(operand, elements, "{},| \t\r\n");
        return elements;
    }

    void forgetDestination(const Statement& statement) {
        if (statement.operands.empty())
            return;
        for (const StringRef element : elementsOf(statement.operands[0]))
            if (const Lane* target = registerOf(element.split('.').first))
                write(element.split('.').first,
                      builder.unknown(target->bits.width(),
                                      "the result of the PTX instruction `" + statement.text.str() + "`"));
    }

    /// The width that the last part of the opcode gives, or 0.
    static unsigned widthOf(const Statement& statement) {
        unsigned width = 0;
        return statement.opcode.back().substr(1).getAsInteger(10, width) || width > 64 || width % 8 != 0 ? 0 : width;
    }

    Lane addressOf(const Statement& statement, StringRef operand) {
        const auto [base, displacement] = operand.trim("[]").split('+');
        const Lane* address = registerOf(base);
        if (!address || !operand.starts_with("["))
            refuse(statement);
        const Lane pointer = address->object ? *address : builder.pointerAt(address->bits.resize(64));
        return displacement.empty() ? pointer : pointer.advanced(read(displacement, 32).resize(64, true));
    }

    void transfer(const Statement& statement) {
        const bool isPlain = llvm::all_of(
            llvm::ArrayRef(statement.opcode).drop_front().drop_back(statement.opcode.size() > 1), [](StringRef part) {
                return isAmong(part, plainQualifiers) || part.starts_with("L1::") || part.starts_with("L2::");
            });
        const unsigned width = widthOf(statement);
        if (!isPlain || width == 0 || statement.operands.size() < 2)
            refuse(statement);
        const bool stores = statement.opcode[0] == "st";
        const Lane pointer = addressOf(statement, statement.operands[stores ? 0 : 1]);
        const auto elements = elementsOf(statement.operands[stores ? 1 : 0]);
        const Layout layout = packed(elements.size(), width);
        Lanes lanes = stores ? Lanes(elements.size()) : builder.load(pointer, layout);
        for (const auto [element, lane] : llvm::zip(elements, lanes)) {
            if (stores)
                lane = read(element, width);
            else
                write(element, lane.bits, statement.opcode.back().starts_with("s"));
        }
        if (stores)
            builder.store(pointer, layout, lanes);
    }

    void barrier(const Statement& statement) {
        if (!statement.has("sync") || statement.operands.size() != 1)
            refuse(statement);
        const Value operand = read(statement.operands[0], 32);
        if (statement.has("warp"))
            warpSync(operand, "__syncwarp", allFences);
        else if (operand.constant() == 0)
            synchronise(builder, ir::Scope::Group, statement.text.str(), allFences);
        else
            refuse(statement);
    }

    void execute(const Statement& statement) {
        const StringRef name = statement.opcode[0];
        const bool isLocal =
            isAmong(name, registerInstructions) || (isAmong(name, maskedInstructions) && !statement.has("sync"));
        if (statement.isGuarded && !isLocal)
            refuse(statement);
        const bool isMove = (name == "mov" || name == "cvta") && statement.operands.size() == 2 &&
                            widthOf(statement) != 0 && registerOf(statement.operands[0]) && !statement.isGuarded;
        if (isMove) {
            write(statement.operands[0], read(statement.operands[1], widthOf(statement)));
        } else if (isLocal) {
            forgetDestination(statement);
        } else if (isAmong(name, warpInstructions) || isAmong(name, maskedInstructions)) {
            const bool hasMask = isAmong(name, maskedInstructions) && !statement.operands.empty();
            warpSync(hasMask ? read(statement.operands.back(), 32) : builder.constant(32, ~0ULL), statement.text.str());
            forgetDestination(statement);
        } else if (name == "ld" || name == "ldu" || name == "st") {
            transfer(statement);
        } else if (name == "bar" || name == "barrier") {
            barrier(statement);
        } else if (name == "membar" || name == "fence") {
            builder.add(Op::Fence, 0, {}, statement.has("cta") ? ir::Scope::Group : ir::Scope::Device);
        } else if (name == "trap" || name == "exit") {
            call.exits = true;
        } else {
            refuse(statement);
        }
    }

    Call& call;
    Builder& builder;
    Lanes registers; ///< The outputs, and then the inputs.
};

constexpr Builtin assembly{"", [](Call& call) { return Interpreter(call).run(); }};

} // namespace

Callee inlineAssembly(StringRef text, StringRef constraints) {
    return {"asm", "", {text.str(), constraints.str()}, &assembly};
}

} // namespace gridproof::frontend::lower
