package io.onefold.tiering.internal.format;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A page of processed file recipes (PFRs): where each of its blocks is, and the base of each delta. */
public final class ProcessedPage {
    private final Outline outline;
    private final Slot[] slots;
    private final Slot[] bases;

    /** Each block starts at {@link Slot#NONE}, and stays there if no file needs it. */
    public ProcessedPage(Outline outline) {
        this.outline = outline;
        slots = new Slot
                [IntStream.range(0, outline.size()).map(outline::block).max().orElse(-1) + 1];
        Arrays.fill(slots, Slot.NONE);
        bases = slots.clone();
    }

    public Outline outline() {
        return outline;
    }

    public int blocks() {
        return slots.length;
    }

    public Slot slot(int block) {
        return slots[block];
    }

    /** It may be set for a block that turned out whole, which the container's table then says. */
    public Slot base(int block) {
        return bases[block];
    }

    public void set(int block, boolean isBase, Slot slot) {
        (isBase ? bases : slots)[block] = slot;
    }

    public void write(Vault vault, int job, long page) throws IOException {
        ByteSink sink = new ByteSink();
        outline.writeTo(sink);
        for (Slot[] column : List.of(slots, bases)) {
            Slot previous = Slot.NONE;
            for (Slot slot : column) {
                sink.u8(slot.isNone() ? 0 : 1);
                if (!slot.isNone()) {
                    slot.writeAfter(previous, sink);
                    previous = slot;
                }
            }
        }
        vault.put(Ids.recipe(job, page), sink);
    }

    public static ProcessedPage read(Vault vault, int job, long page) throws IOException {
        ByteSource source = vault.get(Ids.recipe(job, page));
        ProcessedPage result = new ProcessedPage(Outline.readFrom(source));
        for (Slot[] column : List.of(result.slots, result.bases)) {
            Slot previous = Slot.NONE;
            for (int block = 0; block < column.length; block++) {
                if (source.u8() != 0) {
                    previous = Slot.readAfter(previous, source);
                    column[block] = previous;
                }
            }
        }
        return result;
    }
}
