package io.onefold.core.internal.blob;

import io.onefold.core.Address;
import io.onefold.core.internal.block.Plan;
import io.onefold.core.internal.block.Planner;
import io.onefold.core.internal.block.Trail;
import io.onefold.core.internal.block.WriteSet;
import io.onefold.core.internal.cut.Cutter;
import io.onefold.core.internal.format.ByteSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds a blob's tree from left to right, holding one unfinished node for each level. A node ends after a child whose
 * address says so, and so two blobs with a stretch in common share its nodes too.
 */
final class TreeBuilder {
    private static final int MIN_REFERENCES = 8;
    private static final int BOUNDARY_MASK = 63;
    private static final int MAX_EXTENTS = 1024;
    private static final int MAX_LITERAL_BYTES = 256 << 10;

    private final Planner planner;
    private final WriteSet writes;
    private final List<Level> levels = new ArrayList<>();
    private final Trail trail = new Trail();
    private long size;

    private static final class Level {
        final List<Extent> extents = new ArrayList<>();
        ByteSink openLiteral = new ByteSink();
        int references;
        int literalBytes;

        void closeLiteral() {
            if (openLiteral.size() > 0) {
                extents.add(new Extent.Literal(openLiteral.view()));
                openLiteral = new ByteSink();
            }
        }
    }

    TreeBuilder(Planner planner, WriteSet writes) {
        this.planner = planner;
        this.writes = writes;
        levels.add(new Level());
    }

    long size() {
        return size;
    }

    /** Appends an extent. A literal's bytes are copied. */
    void add(Extent extent) throws IOException {
        if (extent.size() > ExtentFormat.MAX_SIZE - size) {
            throw new IllegalArgumentException("a blob holds at most " + ExtentFormat.MAX_SIZE + " bytes");
        }
        size += extent.size();
        if (extent.size() > 0) {
            add(extent, 0);
        }
    }

    private void add(Extent extent, int depth) throws IOException {
        if (depth == levels.size()) {
            levels.add(new Level());
        }
        Level level = levels.get(depth);
        boolean boundary = false;
        if (extent instanceof Extent.Literal literal) {
            level.openLiteral.bytes(literal.bytes());
            level.literalBytes += literal.bytes().length();
        } else {
            level.closeLiteral();
            if (extent instanceof Extent.Zeros
                    && !level.extents.isEmpty()
                    && level.extents.getLast() instanceof Extent.Zeros) {
                level.extents.add(new Extent.Zeros(level.extents.removeLast().size() + extent.size()));
            } else {
                level.extents.add(extent);
            }
            Address address = extent instanceof Extent.Data data
                    ? data.address()
                    : extent instanceof Extent.Node node ? node.address() : null;
            boundary = address != null
                    && ++level.references >= MIN_REFERENCES
                    && (address.hashCode() & BOUNDARY_MASK) == 0;
        }
        if (boundary || level.extents.size() >= MAX_EXTENTS || level.literalBytes >= MAX_LITERAL_BYTES) {
            closeNode(depth);
        }
    }

    private void closeNode(int depth) throws IOException {
        Level level = levels.set(depth, new Level());
        level.closeLiteral();
        if (!level.extents.isEmpty()) {
            add(join(level.extents), depth + 1);
        }
    }

    Extent finish() throws IOException {
        // A level's nodes come before whatever is unfinished below it, so each level's rest is appended to the next.
        for (int depth = 0; depth < levels.size() - 1; depth++) {
            closeNode(depth);
        }
        Level top = levels.getLast();
        top.closeLiteral();
        return top.extents.isEmpty() ? new Extent.Zeros(0) : join(top.extents);
    }

    private Extent join(List<Extent> extents) throws IOException {
        Extent first = extents.getFirst();
        if (extents.size() == 1 && !(first instanceof Extent.Literal && first.size() > Cutter.MAX_LITERAL_BYTES)) {
            return first;
        }
        Plan plan = planner.plan(ExtentFormat.encodeNode(extents), trail);
        writes.add(plan);
        long total = extents.stream().mapToLong(Extent::size).sum();
        int height = 1 + extents.stream().mapToInt(Extent::height).max().orElseThrow();
        return new Extent.Node(
                plan.info().address(),
                total,
                height,
                plan.info().length(),
                plan.info().crc());
    }
}
