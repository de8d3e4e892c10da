package io.onefold.it.reader;

import static io.onefold.it.reader.Input.bigEndian;
import static io.onefold.it.reader.Input.check;
import static io.onefold.it.reader.Input.crc;
import static io.onefold.it.reader.Input.unhex;

import io.onefold.it.reader.Folders.StoreFile;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Joins a pack's fragments into its bytes. */
final class Fragments {
    private record Fragment(int k, int index, int cellSize, int packLength, Input cells) {}

    private Fragments() {}

    /** Returns nothing if some stripe has fewer than K sound cells. */
    static Optional<byte[]> join(String id, List<StoreFile> files, Set<Met> met) {
        List<Fragment> fragments = files.stream().map(file -> parse(file, met)).toList();
        Fragment any = fragments.getFirst();
        ByteArrayOutputStream pack = new ByteArrayOutputStream();
        for (int stripe = 0; pack.size() < any.packLength; stripe++) {
            int size = Math.min(any.cellSize, Math.ceilDiv(any.packLength - pack.size(), any.k));
            SortedMap<Integer, byte[]> cells = new TreeMap<>();
            for (Fragment fragment : fragments) {
                byte[] cell = fragment.cells.take(size);
                if (fragment.cells.u32() == crc(unhex(id), bigEndian(fragment.index, 1), bigEndian(stripe, 4), cell)) {
                    cells.put(fragment.index, cell);
                }
            }
            if (cells.size() < any.k) {
                return Optional.empty();
            }
            if (cells.headMap(any.k).size() < any.k) {
                met.add(Met.PARITY_DECODING);
            }
            if (stripe > 0) {
                met.add(Met.SEVERAL_STRIPES);
            }
            Parity.dataCells(any.k, cells).forEach(pack::writeBytes);
        }
        return Optional.of(Arrays.copyOf(pack.toByteArray(), any.packLength));
    }

    private static Fragment parse(StoreFile file, Set<Met> met) {
        Input in = file.content();
        int start = in.position();
        int end = start + in.left();
        int k = in.u8();
        int m = in.u8();
        int index = in.u8();
        int cellSize = in.u32();
        check(in.crcHolds(start), "the crc of a fragment's code");
        int firstCell = in.position();
        if (file.type() == 'M' && m == 0) {
            met.add(Met.DOUBLED_FRAGMENT);
            end /= 2;
            check(end % 4096 == 0 && Arrays.equals(in.at(0).take(end), in.take(end)), "a doubled fragment");
        }
        int packLength = Math.toIntExact(in.at(end - 12).u64());
        check(in.crcHolds(end - 12), "the crc of a pack's length");
        return new Fragment(k, index, cellSize, packLength, in.at(firstCell));
    }
}
