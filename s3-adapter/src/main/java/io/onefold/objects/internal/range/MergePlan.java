package io.onefold.objects.internal.range;

import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Span;
import io.onefold.objects.internal.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A frozen generation, and how its merge is divided. It is stored, so any node can build any part or finish the merge.
 *
 * @param cuts the keys at which the second and later parts start
 * @param mayBeRun whether the result is a run, provided that the logs suit one
 */
record MergePlan(Ranges ranges, List<byte[]> cuts, boolean mayBeRun) {
    static MergePlan read(Decoder in) throws IOException {
        Ranges ranges = Ranges.read(in);
        List<byte[]> cuts = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            cuts.add(in.bytes());
        }
        return new MergePlan(ranges, List.copyOf(cuts), in.numberUpTo(1) == 1);
    }

    void write(Encoder out) {
        ranges.write(out);
        out.number(cuts.size());
        cuts.forEach(out::bytes);
        out.number(mayBeRun ? 1 : 0);
    }

    int parts() {
        return cuts.size() + 1;
    }

    Span span(int part) {
        return new Span(part == 0 ? Keys.first() : cuts.get(part - 1), part < cuts.size() ? cuts.get(part) : null);
    }

    String rootName(int part) {
        return Table.ROOT + "/part/" + ranges.generation() + "/" + part;
    }
}
