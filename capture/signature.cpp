#include "capture/signature.h"

namespace gridproof::capture {
namespace {

using ir::Op;

/// Follows operands backwards from every address, branch and synchronisation. A wrong "no" cannot give a false proof:
/// it only leaves the scalar's value open.
std::vector<bool> steeringScalars(const ir::Kernel& kernel) {
    std::vector<ir::ValueId> pending;
    std::vector<ir::ValueId> stored;
    for (const ir::Block& block : kernel.blocks)
        if (block.condition != ir::none)
            pending.push_back(block.condition);
    for (const ir::Instruction& instruction : kernel.instructions) {
        const bool stores = instruction.op == Op::Store || instruction.op == Op::Fill;
        if (instruction.op >= Op::Access && instruction.op != Op::Collective) {
            std::vector<ir::ValueId>& list = stores ? stored : pending;
            list.insert(list.end(), instruction.operands.begin(), instruction.operands.end());
        }
    }

    std::vector<bool> steers(kernel.scalars.size());
    std::vector<bool> visited(kernel.instructions.size());
    while (!pending.empty()) {
        const ir::ValueId value = pending.back();
        pending.pop_back();
        if (visited[value])
            continue;
        visited[value] = true;
        const ir::Instruction& instruction = kernel[value];
        pending.insert(pending.end(), instruction.operands.begin(), instruction.operands.end());
        if (instruction.op == Op::Scalar)
            steers[instruction.immediate] = true;
        if (instruction.op == Op::Load || instruction.op == Op::Atomic) {
            pending.insert(pending.end(), stored.begin(), stored.end());
            stored.clear();
        }
    }
    return steers;
}

Signature::Kind kindOf(const ir::Scalar& scalar) {
    return scalar.isFloat ? Signature::Float : scalar.isSigned ? Signature::Signed : Signature::Unsigned;
}

Signature::Kind kindOf(const ir::Object& object) {
    return object.space == ir::Space::Image   ? Signature::Image
           : object.space == ir::Space::Local ? Signature::Local
                                              : Signature::Buffer;
}

} // namespace

Signature signatureOf(const ir::Kernel& kernel) {
    const std::vector<bool> steers = steeringScalars(kernel);
    Signature signature{.kernel = kernel.name};
    for (const ir::Parameter& declared : kernel.parameters) {
        Signature::Parameter parameter{.name = declared.name};
        for (const ir::Parameter::Part& part : declared.parts) {
            if (part.scalar != ir::none) {
                const ir::Scalar& scalar = kernel.scalars[part.scalar];
                parameter.scalars.push_back(
                    {scalar.name, kindOf(scalar), part.byteOffset, (scalar.width + 7U) / 8, steers[part.scalar]});
            } else if (const ir::Object& object = kernel.objects[part.object]; object.name == declared.name) {
                parameter.kind = kindOf(object);
                parameter.elementBytes = object.elementBytes;
            }
        }
        signature.parameters.push_back(std::move(parameter));
    }
    return signature;
}

} // namespace gridproof::capture
