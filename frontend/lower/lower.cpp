#include "frontend/lower/lower.h"

#include "frontend/lower/passes/passes.h"
#include "frontend/lower/translator.h"

namespace gridproof::frontend {

ir::Kernel lowerKernel(llvm::Function& function, ir::Kernel signature, UnknownCalls unknownCalls) {
    ir::Kernel kernel = std::move(signature);
    const std::size_t argumentObjects = kernel.objects.size();
    lower::Builder builder(kernel);
    lower::Translator translator(builder, function, unknownCalls);
    translator.run();

    const auto simplifyIf = [&](bool changed) {
        if (changed)
            lower::simplify(builder);
        return changed;
    };
    // Promoting an object that holds a pointer to another, as a lambda does, frees that one for the next round.
    lower::simplify(builder);
    do {
        simplifyIf(lower::tracePointers(builder, false));
        simplifyIf(lower::settleObjects(builder));
        simplifyIf(lower::splitChosenReads(builder));
        simplifyIf(lower::separateMemberArrays(builder, translator.memberArrays));
    } while (simplifyIf(lower::promote(builder)));
    simplifyIf(lower::tracePointers(builder, true));
    simplifyIf(lower::dropDivergentSyncs(builder, translator.shared.optionalSyncs));

    const std::vector<ir::BlockId> order = lower::shapeLoops(builder, translator.loopSites);
    lower::renumber(kernel, order, argumentObjects);
    translator.sites.writeTo(kernel);
    return kernel;
}

} // namespace gridproof::frontend
