package io.onefold.core.sim;

import io.onefold.core.internal.format.Bytes;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** A file's bytes in the page cache and on the platter. Bytes are never changed in place, so images share them. */
final class MemoryFile {
    private Bytes cached = Bytes.EMPTY;
    private Bytes synced = Bytes.EMPTY;

    /** Linux forgets the pages of a sync that failed: they can be read, and no later sync writes them. */
    private int forgottenFrom;

    private int forgottenTo;

    Bytes contents() {
        return cached;
    }

    void append(Bytes bytes) {
        int length = cached.length() + bytes.length();
        byte[] array = cached.array();
        if (length > array.length) {
            array = Arrays.copyOf(array, Math.max(length, 2 * array.length));
        }
        System.arraycopy(bytes.array(), bytes.offset(), array, cached.length(), bytes.length());
        cached = new Bytes(array, 0, length);
    }

    void truncate(int length) {
        cached = Bytes.of(Arrays.copyOf(copyOf(cached), length));
        forgottenFrom = Math.min(forgottenFrom, length);
        forgottenTo = Math.min(forgottenTo, length);
    }

    void sync() {
        synced = writtenBack();
    }

    void failSync() {
        forgottenFrom = forgottenFrom < forgottenTo ? forgottenFrom : Math.min(synced.length(), cached.length());
        forgottenTo = cached.length();
    }

    private Bytes writtenBack() {
        if (forgottenFrom == forgottenTo) {
            return cached;
        }
        byte[] bytes = copyOf(cached);
        Arrays.fill(bytes, forgottenFrom, forgottenTo, (byte) 0);
        return Bytes.of(bytes);
    }

    void flipBit(int position) {
        cached = flipped(cached, position);
        synced = flipped(synced, position);
    }

    private static Bytes flipped(Bytes bytes, int position) {
        if (position >= bytes.length()) {
            return bytes;
        }
        byte[] copy = copyOf(bytes);
        copy[position] ^= 0x10;
        return Bytes.of(copy);
    }

    MemoryFile afterKill() {
        MemoryFile image = new MemoryFile();
        image.cached = cached;
        image.synced = synced;
        image.forgottenFrom = forgottenFrom;
        image.forgottenTo = forgottenTo;
        return image;
    }

    MemoryFile afterPowerCut(RandomGenerator random) {
        MemoryFile image = new MemoryFile();
        image.cached = synced == cached ? synced : torn(writtenBack(), random);
        image.synced = image.cached;
        return image;
    }

    /** None of the change, all of it, its start, or all but a hole. */
    private Bytes torn(Bytes written, RandomGenerator random) {
        int firstChange = synced.buffer().mismatch(written.buffer());
        int outcome = random.nextInt(5);
        if (firstChange < 0 || outcome < 2) {
            return synced;
        }
        if (firstChange == written.length() || outcome == 2) {
            return written;
        }
        int tear = random.nextInt(firstChange, written.length());
        if (outcome == 3) {
            return written.slice(0, tear);
        }
        byte[] holed = copyOf(written);
        Arrays.fill(holed, tear, random.nextInt(tear, holed.length) + 1, (byte) 0);
        return Bytes.of(holed);
    }

    private static byte[] copyOf(Bytes bytes) {
        return Arrays.copyOf(bytes.array(), bytes.length());
    }
}
