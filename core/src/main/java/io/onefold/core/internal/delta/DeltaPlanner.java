package io.onefold.core.internal.delta;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.BlockFinder;
import io.onefold.core.internal.block.BlockReader;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.block.Located;
import io.onefold.core.internal.block.Plan;
import io.onefold.core.internal.block.Planner;
import io.onefold.core.internal.block.Trail;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.compress.Compressibility;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.scan.Scanner;
import io.onefold.core.internal.storage.BlockCopy;
import io.onefold.core.internal.storage.Frame;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns plans to store blocks whole into plans to store deltas, where that clearly wins. */
public final class DeltaPlanner implements Planner {
    private static final int MAX_SIZE_RATIO = 4;

    private record Attempt(Located base, Bytes delta) {}

    private final Planner exact;
    private final BlockFinder finder;
    private final BlockReader reader;
    private final Codec codec;
    private final Scanner scanner;
    private final Sketcher sketcher;

    public DeltaPlanner(BlockStore blocks, Codec codec, Scanner scanner, Keyring keys) {
        this.exact = blocks.planner();
        this.finder = blocks.finder();
        this.reader = blocks.reader();
        this.codec = codec;
        this.scanner = scanner;
        sketcher = new Sketcher(scanner, keys);
    }

    @Override
    public List<Plan> plan(List<PlainBlock> blocks, Trail trail) throws IOException {
        List<Plan> plans = new ArrayList<>();
        List<Long> features = new ArrayList<>();
        for (Plan plan : exact.plan(blocks, trail)) {
            plans.add(
                    plan.fresh() == null
                            ? plan
                            : plan.withSketch(
                                    sketcher.sketch(plan.info(), plan.whole().bytes())));
            features.addAll(plans.getLast().info().sketch());
        }
        Map<Long, Address> similar = finder.findSimilar(features);

        // What comes before the first match has no trail to follow, so it is tried again backwards from there.
        int firstMatch = trail.match() == null ? -1 : 0;
        Trail backwards = Trail.backwards();
        for (int i = 0; i < plans.size(); i++) {
            plans.set(i, improve(plans.get(i), similar, trail));
            BlockCopy match = trail.match();
            if (firstMatch < 0 && match != null) {
                firstMatch = i;
                backwards.matched(match);
            }
        }
        for (int i = firstMatch - 1; i >= 0 && backwards.match() != null; i--) {
            plans.set(i, improve(plans.get(i), Map.of(), backwards));
        }
        return plans;
    }

    private Plan improve(Plan plan, Map<Long, Address> similar, Trail trail) throws IOException {
        BlockCopy known = plan.base() != null ? plan.base() : plan.duplicate();
        if (known != null) {
            trail.matched(known);
            return plan;
        }
        Attempt best = plan.heals() ? null : bestAttempt(plan, similar, trail);
        int wholeBytes = best == null ? 0 : wholeBytes(plan, best);
        if (best == null || !DeltaPolicy.clearlyWins(best.delta().length(), wholeBytes)) {
            trail.missed();
            return plan;
        }
        trail.matched(best.base().copy());
        Address base = best.base().info().address();
        int deltaBytes = best.delta().length();
        if (!DeltaPolicy.isExcellent(deltaBytes, wholeBytes)
                && DeltaPolicy.baseIsWornOut(deltaBytes, wholeBytes, finder.useOf(base))) {
            return plan;
        }
        // Deltas that outlived this block's lost copy are healed only if it comes back whole.
        if (finder.useOf(plan.info().address()).deltas() > 0) {
            return plan;
        }
        return plan.asDelta(
                new StoredBlock(plan.info().asDelta(base, deltaBytes), best.delta()),
                best.base().copy());
    }

    private @Nullable Attempt bestAttempt(Plan plan, Map<Long, Address> similar, Trail trail) throws IOException {
        Address bySketch = mostSimilar(plan.info().sketch(), similar);
        Attempt first = attempt(plan, bySketch);
        if (first != null && DeltaPolicy.isExcellent(first.delta().length(), likelyWholeBytes(plan, first))) {
            return first;
        }
        Address byPosition = neighbour(plan.info(), trail);
        Attempt second = Objects.equals(byPosition, bySketch) ? null : attempt(plan, byPosition);
        return first == null
                        || (second != null
                                && second.delta().length() < first.delta().length())
                ? second
                : first;
    }

    private static @Nullable Address mostSimilar(List<Long> sketch, Map<Long, Address> similar) {
        List<Address> votes =
                sketch.stream().filter(similar::containsKey).map(similar::get).toList();
        return votes.stream()
                .max(Comparator.comparingInt(vote -> Collections.frequency(votes, vote)))
                .orElse(null);
    }

    private @Nullable Address neighbour(BlockInfo block, Trail trail) throws IOException {
        try {
            BlockInfo guess = trail.guess(block.kind(), finder);
            if (guess == null
                    || Math.max(guess.length(), block.length())
                            > MAX_SIZE_RATIO * Math.min(guess.length(), block.length())) {
                return null;
            }
            return Objects.requireNonNullElse(guess.base(), guess.address());
        } catch (CorruptDataException e) {
            return null;
        }
    }

    /** A base that cannot be read has been reported as damaged, and is no reason to fail a write. */
    private @Nullable Attempt attempt(Plan plan, @Nullable Address candidate) throws IOException {
        if (candidate == null || candidate.equals(plan.info().address())) {
            return null;
        }
        BlockCopy copy = finder.find(List.of(candidate)).getFirst();
        if (copy == null || !finder.canBeBase(copy)) {
            return null;
        }
        try {
            Located base = reader.locate(candidate, copy);
            return finder.canBeBase(base.copy())
                    ? new Attempt(
                            base,
                            codec.encodeDelta(
                                    plan.whole().bytes(), reader.read(base).body()))
                    : null;
        } catch (CorruptDataException e) {
            return null;
        }
    }

    /** What the block would take if stored whole. It is really compressed only if the answer could matter. */
    private int wholeBytes(Plan plan, Attempt attempt) {
        int likely = likelyWholeBytes(plan, attempt);
        Bytes plain = plan.whole().bytes();
        if (attempt.delta().length() < likely / 3
                && attempt.base().location().frame().compressed()) {
            return likely;
        }
        return Compressibility.mayShrink(plain, scanner)
                ? Math.min(plain.length(), codec.compress(plain).length())
                : plain.length();
    }

    /** Going by how well the base's frame compressed. */
    private static int likelyWholeBytes(Plan plan, Attempt attempt) {
        Frame frame = attempt.base().location().frame();
        return (int) ((long) plan.info().length() * frame.storedLength() / frame.length());
    }
}
