package io.onefold.core.internal.parity;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.parity.Contents.Member;
import io.onefold.core.internal.parity.Sources.Place;
import io.onefold.core.internal.parity.Stripes.Cell;
import io.onefold.core.internal.parity.Stripes.Stripe;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a source for each bad block: a surviving copy, or else its stripe. A block that was coded twice can unlock its other
 * stripe once it is decoded, so the stripes are gone through for as long as that helps.
 */
final class Recovery implements Closeable {
    /** Makes the unknown cells of a stripe, or only pretends to. */
    interface Decoder {
        /** {@code shards} has the parity that is whole. All other cells have a source by now. */
        void decode(Stripe stripe, List<Cell> unknown, byte[] @Nullable [] shards) throws IOException;
    }

    private final OpenSet set;
    private final Survey survey;
    private final Sources sources;

    Recovery(OpenSet set, Survey survey) throws IOException {
        this.set = set;
        this.survey = survey;
        sources = new Sources(
                survey.files.stream().mapToLong(FileFinding::badBlocks).sum());
    }

    /** Finds sources for the bad blocks of {@code needed}. It decodes other files' stripes only if that is not enough. */
    void run(Set<Member> needed, Decoder decoder) throws IOException {
        for (Member file : set.contents.files()) {
            boolean isNeeded = needed.contains(file);
            forEachBad(file, (block, entry) -> sources.want(requireNonNull(entry.fingerprint()), isNeeded));
        }
        for (Member file : set.contents.files()) {
            if (sources.needsAny()) {
                offerIntactBlocks(file);
            }
        }
        while (sources.needsAny() && (decodeWhatCanBe(decoder, true) || decodeWhatCanBe(decoder, false))) {}
    }

    /** Adds the blocks that have no source to the survey's findings. */
    void noteLosses() throws IOException {
        for (Member file : set.contents.files()) {
            forEachBad(file, (block, entry) -> {
                if (sources.lacks(requireNonNull(entry.fingerprint()))) {
                    int length = set.geometry.lengthOf(block, file.stamp().sizeBytes());
                    survey.files.get(file.index()).lostOnes.add(block * set.geometry.blockBytes(), length);
                }
            });
        }
    }

    /** Where to read a block that is intact or has a source. */
    Place placeOf(Member file, long block, Address fingerprint) throws IOException {
        return survey.isBad(file, block) ? sources.placeOf(fingerprint) : new Place(file.firstBlock() + block, false);
    }

    /** Zeros need no source, and are left out. */
    private void forEachBad(Member file, OpenSet.EntryVisitor visitor) throws IOException {
        if (survey.files.get(file.index()).badBlocks() > 0) {
            set.forEachEntry(file, (block, entry) -> {
                if (entry.fingerprint() != null && survey.isBad(file, block)) {
                    visitor.visit(block, entry);
                }
            });
        }
    }

    private void offerIntactBlocks(Member file) throws IOException {
        set.forEachEntry(file, (block, entry) -> {
            if (entry.fingerprint() != null && !survey.isBad(file, block)) {
                sources.offer(entry.fingerprint(), new Place(file.firstBlock() + block, false));
            }
        });
    }

    private boolean decodeWhatCanBe(Decoder decoder, boolean onlyNeeded) throws IOException {
        boolean helped = false;
        Stripes stripes = new Stripes(set.contents, set.map);
        for (Stripe stripe = stripes.next(); stripe != null && sources.needsAny(); stripe = stripes.next()) {
            List<Cell> unknown = new ArrayList<>();
            boolean isUseful = false;
            for (Cell cell : stripe.cells()) {
                if (survey.isBad(cell.file(), cell.block()) && sources.lacks(cell.fingerprint())) {
                    unknown.add(cell);
                    isUseful |= !onlyNeeded || sources.needs(cell.fingerprint());
                }
            }
            byte[] @Nullable [] shards = new byte[set.geometry.subFiles() + set.geometry.parityFiles()][];
            if (isUseful && readParity(stripe, unknown.size(), shards)) {
                decoder.decode(stripe, unknown, shards);
                for (Cell cell : unknown) {
                    sources.offer(cell.fingerprint(), new Place(cell.file().firstBlock() + cell.block(), true));
                }
                helped = true;
            }
        }
        return helped;
    }

    private boolean readParity(Stripe stripe, int needed, byte[] @Nullable [] shards) throws IOException {
        int found = 0;
        for (int i = 0; i < set.geometry.parityFiles() && found < needed; i++) {
            Bytes block = set.parityFile(i).read(set.parity.get(i), stripe.number());
            if (block != null) {
                shards[set.geometry.subFiles() + i] = block.toArray();
                found++;
            }
        }
        return found == needed;
    }

    @Override
    public void close() throws IOException {
        sources.close();
    }
}
