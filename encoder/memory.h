// The values that loads give.
//
// Only the first defect of a run matters, so nothing has raced before a load. It then gives the work-item's own last
// store in this barrier interval, or else what the cell held when the interval began: a function of the address, the
// group and the interval. That is why a flag in local memory is the same for the whole group.
#pragma once

#include "encoder/structure.h"
#include "encoder/summary.h"

namespace gridproof::encoder {

class Memory {
public:
    struct Write {
        Term guard;
        Terms clocks;
        Term offset; ///< Empty if it may be anywhere.
        Term bytes;
        std::vector<StoredValue> values;
        /// For a copy or a fill: the value of this width at this distance into it.
        std::function<Term(Term, unsigned)> source;
        Integer addsAtMost = -1;     ///< For an atomic addition: what the whole group may add with it.
        bool spansIntervals = false; ///< It stands for the writes of a loop with barriers.
        std::size_t serial = 0;
    };
    using Logs = std::map<ir::ObjectId, std::vector<Write>>;

    struct Read {
        ir::ObjectId storage;
        Term offset;
        unsigned width;
        bool preferSigned;
        const Moment& moment;
        const Context& context;
    };

    Memory(const ir::Kernel& kernel, const Structure& structure, LaunchTerms& launch, Knowledge& knowledge,
           const Settings& settings);

    void record(ir::ObjectId storage, Write write);
    /// The write last recorded for the storage, if its contents matter.
    Write* last(ir::ObjectId storage);
    Term load(const Read& read);
    /// What a cell of local memory held when this barrier interval began.
    Term atIntervalStart(const Read& read);
    /// Whether every work-item always finds the same bytes there.
    bool isUnchanging(ir::ObjectId storage) const;
    Term unchanging(ir::ObjectId storage, Term offset, unsigned width, bool preferSigned);

    std::map<ir::ObjectId, std::size_t> mark() const;
    void rewind(const std::map<ir::ObjectId, std::size_t>& mark);

private:
    Term unknown(const Read& read, std::size_t version, Origin::Place place, Terms further);
    Terms interval(ir::ObjectId storage, const Terms& clocks) const;
    Term afterWrite(const Read& read, const Write& write, Term older, Term otherwise) const;
    Term earlierStores(const Read& read, Term value);
    std::vector<Substitution> writersOf(const Write& write, Term offset) const;
    std::optional<Substitution> writerOf(const Write& write, Term offset) const;
    Term tableEntry(ir::ObjectId table, Term offset, unsigned width, bool preferSigned);

    const ir::Kernel& kernel_;
    const Structure& structure_;
    LaunchTerms& launch_;
    Knowledge& knowledge_;
    const Settings& settings_;
    Logs logs_;
    std::size_t serials_ = 0;
    std::map<std::tuple<ir::ObjectId, unsigned, std::size_t, Origin::Place, bool>, solver::Symbol> functions_;
};

} // namespace gridproof::encoder
