package io.onefold.server.internal.storage;

import io.onefold.core.CorruptDataException;
import io.onefold.core.DamageReport;
import io.onefold.objects.Damage;
import io.onefold.server.internal.text.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Counts what cannot be read, and keeps the first names. */
final class Casualties implements Consumer<Damage> {
    private static final int MAX_LISTED = 10_000;

    private final List<Checked.Affected> listed = new ArrayList<>();
    private long count;

    @Override
    public void accept(Damage damage) {
        add(
                damage instanceof Damage.OfObject object
                        ? new Checked.Affected(
                                damage.describe(), object.bucket(), object.key(), object.versionId(), damage.cause())
                        : new Checked.Affected(damage.describe(), null, null, null, damage.cause()));
    }

    /** The root of all metadata is damaged, so not even names are known. */
    void addEverything(CorruptDataException cause) {
        add(new Checked.Affected("all buckets and objects", null, null, null, Failures.describe(cause)));
    }

    private void add(Checked.Affected affected) {
        if (count++ < MAX_LISTED) {
            listed.add(affected);
        }
    }

    boolean isEmpty() {
        return count == 0;
    }

    Checked ofPart(long objects, Condition condition) {
        return new Checked(count == 0, objects, null, 0, 0, List.of(), count, List.copyOf(listed), condition);
    }

    Checked ofStore(long objects, DamageReport report, Condition condition) {
        return new Checked(
                count == 0 && report.isReadable() && report.problemCount() == report.repairedCount(),
                objects,
                report.checkedBytes(),
                report.problemCount(),
                report.repairedCount(),
                report.problems(),
                count,
                List.copyOf(listed),
                condition);
    }
}
