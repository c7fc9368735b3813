// The attempts: which data and which schedule to try next, until one shows the defect.
#include "replay/replay.h"

#include "replay/schedule.h"

namespace gridproof::replay {
namespace {

constexpr std::int64_t longRun = 12'000'000, shortRun = 400'000;
constexpr std::int64_t stepsForRetries = 3'000'000, stepsForSearch = 9'000'000, stepsForAttempt = 4'000;
constexpr std::uint64_t randomAttempts = 96;
constexpr std::size_t mostVariedScalars = 32;

/// How much of the witness an attempt keeps. A solver knows nothing of floats, so its floats may be anything; and where
/// it has only approximated a loop, its smallest arguments may be too small.
enum class Keep : std::uint8_t { All, Integers, IntegerArguments, Sizes };

struct Attempt {
    Data data;
    Keep keep = Keep::All;
    Schedule schedule;
    bool isLong = false;
};

const Schedule reversed{.waves = {Wave::SuspectsReversed, Wave::Mates}};
const Schedule alternating{.pace = Pace::Alternating};
const Schedule together{.pace = Pace::Alternating, .isOneWave = true};
const Schedule everyone{.waves = {Wave::Suspects, Wave::Mates, Wave::Others}};
const Schedule suspectsLast{.waves = {Wave::Others, Wave::Mates, Wave::Suspects}};
const Schedule suspectsApart{.waves = {Wave::FirstSuspect, Wave::Mates, Wave::Others, Wave::Suspects}};
const Schedule holding{
    .waves = {Wave::Suspects, Wave::Mates, Wave::Others}, .holdsForWishes = true, .mostItems = 1 << 17};

class Replayer {
public:
    explicit Replayer(const Subject& subject) : subject(subject), usage(subject.usage), cells(subject.witness.cells) {
        const auto add = [&](std::uint64_t word) {
            if (word != 0 && std::ranges::count(words, word) == 0 && words.size() < 64)
                words.push_back(word);
        };
        for (const ir::Cell& cell : cells)
            add(cell.value);
        for (const ir::Choice& choice : subject.witness.choices) {
            add(choice.value);
            hasWishes = hasWishes || subject.kernel[choice.instruction].op == ir::Op::Atomic;
        }
        witnessWords = words.size();
        std::ranges::for_each(usage.constants, add);
        std::ranges::for_each(subject.witness.configuration.scalars, add);
    }

    Outcome run(Effort effort) {
        if (!tryWitness() && effort == Effort::Search && hasLegalStart)
            search();
        tellValuesApart();

        Outcome outcome;
        for (const bool isGoal : {true, false})
            for (auto& [lines, finding] : found)
                if (finding.isGoal == isGoal)
                    outcome.defects.push_back(std::move(finding.defect));
        if (!outcome.defects.empty())
            return outcome;
        outcome.orderedByHandshake = sawHandshake && subject.witness.property == Property::Race;
        if (outcome.orderedByHandshake)
            obstacle = "a lock or a fence-and-flag handshake may order the accesses";
        outcome.obstacle = obstacle.empty() ? "the run ended with no defect" : obstacle;
        return outcome;
    }

private:
    bool tryWitness() {
        if (attempt({.isLong = true}))
            return true;
        if (!hasLegalStart)
            return false;
        retryCost = std::max(shortRun, 2 * (longRun - budget));
        budget = stepsForRetries;
        if (!wishedCells.empty()) {
            cells.insert(cells.begin(), wishedCells.begin(), wishedCells.end());
            if (attempt({}))
                return true;
        }
        const Data nearest{Pattern::Nearest};
        if ((!cells.empty() && attempt({nearest})) || attempt({{Pattern::Index}}))
            return true;
        if (!usage.readsShared)
            return false;
        return attempt({.schedule = reversed}) || attempt({.schedule = alternating}) ||
               (hasWishes && attempt({.data = nearest, .schedule = holding, .isLong = true})) ||
               attempt({.data = nearest, .schedule = suspectsLast}) || attempt({.schedule = together});
    }

    void search() {
        budget = stepsForSearch;
        std::vector<Data> data;
        for (std::uint64_t word = 0; word < std::min<std::size_t>(witnessWords, 4); ++word)
            data.push_back({Pattern::Word, word});
        using enum Pattern;
        for (const Pattern pattern : {One, Small, MinusOne, Huge, Mixed, Random, Index})
            data.push_back({pattern});
        for (const Keep keep : {Keep::All, Keep::Integers}) {
            for (const Data& each : data) {
                if (attempt({each, keep}))
                    return;
                if (keep == Keep::All && usage.readsAtomically &&
                    attempt({each, keep, hasWishes ? holding : suspectsLast}))
                    return;
            }
        }
        for (std::uint64_t seed = 1; seed <= randomAttempts; ++seed) {
            const auto draw = [seed](std::uint64_t what, std::uint64_t count) { return scramble(seed, what) % count; };
            const Schedule random{
                .waves = everyone.waves, .pace = Pace::Random, .seed = seed, .isOneWave = true, .mostItems = 256};
            const std::array schedules{&everyone, &random, &suspectsApart, &suspectsLast, &alternating, &holding};
            const Schedule& schedule = *schedules[usage.readsShared ? draw(0, schedules.size()) : 0];
            if (attempt({{Mixed, seed, draw(1, 2) == 0}, static_cast<Keep>(seed % 4), schedule}))
                return;
        }
    }

    /// Two writes may store one value only because the buffers are all zeros.
    void tellValuesApart() {
        budget = shortRun;
        const auto isSame = [](const auto& entry) { return entry.second.isGoal && entry.second.defect.sameValue; };
        for (const Data data : {Data{Pattern::Index}, Data{Pattern::Small}, Data{Pattern::Random}})
            if (std::ranges::any_of(found, isSame))
                attempt({data, data.pattern == Pattern::Index ? Keep::All : Keep::IntegerArguments, goalSchedule});
    }

    std::variant<Start, std::string> startOf(const Attempt& plan) {
        const ir::Kernel& kernel = subject.kernel;
        std::vector<ir::Cell> kept;
        for (const ir::Cell& cell : cells)
            if (plan.keep == Keep::All || (plan.keep == Keep::Integers && !usage.storage[cell.object].isFloat))
                kept.push_back(cell);
        ir::Configuration values = subject.witness.configuration;
        std::variant<Start, std::string> start = chooseStart(kernel, subject.launch, usage, values, kept, plan.data);
        for (std::size_t index = 0; index < std::min(values.scalars.size(), mostVariedScalars); ++index) {
            const std::uint64_t given = values.scalars[index];
            values.scalars[index] = otherValue(plan, index).value_or(given);
            if (values.scalars[index] == given)
                continue;
            budget -= stepsForAttempt / 4;
            std::variant<Start, std::string> varied =
                chooseStart(kernel, subject.launch, usage, values, kept, plan.data);
            if (std::holds_alternative<Start>(varied))
                start = std::move(varied);
            else
                values.scalars[index] = given;
        }
        return start;
    }

    std::optional<std::uint64_t> otherValue(const Attempt& plan, std::size_t index) const {
        const ir::Scalar& scalar = subject.kernel.scalars[index];
        if (scalar.isFloat && plan.keep != Keep::All)
            return plan.data.generator(~index, true).at(index + 1, scalar.width);
        constexpr std::array<std::uint64_t, 8> sizes{1, 2, 3, 5, 16, 31, 65, 257};
        const std::uint64_t dice = scramble(~plan.data.seed, index);
        if (plan.keep != Keep::Sizes || dice % 2 == 0)
            return std::nullopt;
        return ir::lowBits(sizes[dice / 2 % sizes.size()], scalar.width);
    }

    /// Gives whether a defect of the witness's property is known by now.
    bool attempt(Attempt plan) {
        if (budget <= 0)
            return false;
        budget -= stepsForAttempt;
        plan.data.words = words;
        const std::variant<Start, std::string> start = startOf(plan);
        if (const auto* reason = std::get_if<std::string>(&start)) {
            obstacle = obstacle.empty() ? *reason : obstacle;
            budget -= shortRun;
            return false;
        }
        hasLegalStart = true;
        const std::int64_t granted = plan.isLong ? longRun : std::min(retryCost, std::max(budget, shortRun));
        Machine machine(subject, std::get<Start>(start), plan.data, granted);
        runSchedule(machine, plan.schedule);
        budget -= granted - machine.budget;
        obstacle = obstacle.empty() ? machine.obstacle : obstacle;
        sawHandshake = sawHandshake || machine.sawHandshake;
        if (machine.missedWish && wishedCells.empty())
            wishedCells = machine.wishedCells;
        if (!machine.breaksPrecondition)
            collect(machine, plan.schedule);
        return std::ranges::any_of(
            found, [&](const auto& entry) { return entry.second.defect.property == subject.witness.property; });
    }

    void collect(Machine& machine, const Schedule& schedule) {
        if (machine.findings.found.empty())
            return;
        if (machine.findings.hasGoal)
            goalSchedule = schedule;
        std::map<ir::ObjectId, ir::Contents> contents;
        for (ir::ObjectId id = ir::unknownObject + 1; id < subject.kernel.objects.size(); ++id) {
            const ir::Object& object = subject.kernel.objects[id];
            const bool isHostWritten =
                (object.space == ir::Space::Global || object.space == ir::Space::Constant) && object.contents.empty();
            if (isHostWritten || (object.space == ir::Space::Local && !object.bytes))
                contents[id] = machine.memory.contentsOf(id);
        }
        for (auto& [lines, finding] : machine.findings.found) {
            const auto known = found.find(lines);
            if (known != found.end() && (!known->second.rank.sameValue || finding.rank.sameValue))
                continue;
            finding.defect.configuration = machine.start.configuration;
            finding.defect.contents = contents;
            found[lines] = std::move(finding);
        }
    }

    const Subject& subject;
    const Usage& usage;
    std::vector<ir::Cell> cells, wishedCells;
    std::vector<std::uint64_t> words; ///< The witness's first.
    std::size_t witnessWords = 0;
    std::int64_t budget = longRun;
    std::int64_t retryCost = shortRun;
    std::map<Lines, Finding> found;
    Schedule goalSchedule;
    std::string obstacle;
    bool hasWishes = false;
    bool hasLegalStart = false;
    bool sawHandshake = false;
};

} // namespace

Outcome run(const ir::Kernel& kernel, const ir::Launch& launch, const CheckOptions& options, const ir::Witness& witness,
            Effort effort) {
    const Subject subject{kernel, launch, options, witness};
    return Replayer(subject).run(effort);
}

} // namespace gridproof::replay
