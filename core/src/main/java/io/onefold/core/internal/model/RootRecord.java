package io.onefold.core.internal.model;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.RootChange;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One change of several roots. For each root, the record with the highest sequence number holds.
 *
 * @param targets what each root names now, or nothing if it is deleted
 */
public record RootRecord(long sequence, Map<String, Optional<Address>> targets) {

    public static RootRecord of(long sequence, List<RootChange> changes) {
        Map<String, Optional<Address>> targets = new LinkedHashMap<>();
        changes.forEach(change -> targets.put(change.name(), Optional.ofNullable(change.target())));
        return new RootRecord(sequence, targets);
    }

    public static void writeAll(List<RootRecord> records, ByteSink sink) {
        sink.varint(records.size());
        for (RootRecord record : records) {
            sink.varint(record.sequence).varint(record.targets.size());
            record.targets.forEach((name, target) -> {
                sink.text(name).u8(target.isPresent() ? 1 : 0);
                target.ifPresent(sink::address);
            });
        }
    }

    public static List<RootRecord> readAll(ByteSource source) throws CorruptDataException {
        List<RootRecord> records = new ArrayList<>();
        for (int left = source.count(); left > 0; left--) {
            long sequence = source.varint();
            Map<String, Optional<Address>> targets = new LinkedHashMap<>();
            for (int names = source.count(); names > 0; names--) {
                targets.put(source.text(), source.u8() == 0 ? Optional.empty() : Optional.of(source.address()));
            }
            records.add(new RootRecord(sequence, targets));
        }
        return records;
    }
}
