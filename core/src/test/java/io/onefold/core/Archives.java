package io.onefold.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.internal.format.Bytes;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Writes tar archives in each dialect, and remembers where the members' content lies. */
public final class Archives {
    public static final int BLOCK = 512;

    public enum Dialect {
        V7,
        USTAR,
        PAX,
        GNU,
        GNU_BASE_256,
        GNU_SPARSE,
        SIGNED_CHECKSUM
    }

    /** A member's content in the archive. */
    public record Span(int start, int end) {}

    public record Archive(Bytes whole, List<Span> members) {
        public byte[] bytes() {
            return whole.array();
        }
    }

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Dialect dialect;
    private final long time;

    private Archives(Dialect dialect, long time) {
        this.dialect = dialect;
        this.time = time;
    }

    /** Files of all sizes, most of them small. */
    public static List<byte[]> members(long seed, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        return Stream.generate(() -> Samples.random(random.nextLong(), random.nextInt(1 << random.nextInt(4, 19))))
                .limit(count)
                .toList();
    }

    public static Archive tar(Dialect dialect, long time, List<byte[]> files) {
        Archives writer = new Archives(dialect, time);
        List<Span> spans = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            if (i % 7 == 0) {
                // Some programs give a folder a size, though nothing follows it.
                writer.out.writeBytes(writer.header("folder" + i + "/", '5', 4096));
            }
            spans.add(writer.member("release-" + time + "/".repeat(i % 3 == 0 ? 150 : 1) + "é" + i, files.get(i)));
        }
        writer.out.writeBytes(new byte[2 * BLOCK]);
        return new Archive(Bytes.of(writer.out.toByteArray()), spans);
    }

    private Span member(String name, byte[] content) {
        if (dialect == Dialect.PAX) {
            describe('x', "30 mtime=%d.123456789\n200 path=%s\n".formatted(time, name));
        } else if (dialect == Dialect.GNU && name.length() > 100) {
            describe('L', name);
        }
        byte[] header = header(name, dialect == Dialect.GNU_SPARSE ? 'S' : '0', content.length);
        int mapBlocks = dialect == Dialect.GNU_SPARSE ? content.length % 3 : 0;
        header[482] = (byte) Math.min(mapBlocks, 1);
        out.writeBytes(sealed(header, dialect));
        for (int left = mapBlocks - 1; left >= 0; left--) {
            byte[] map = new byte[BLOCK];
            put(map, 0, "%011o\0%011o".formatted(time, left));
            map[504] = (byte) left;
            out.writeBytes(map);
        }
        int start = out.size();
        padded(content);
        return new Span(start, start + content.length);
    }

    private void describe(char type, String text) {
        out.writeBytes(header("././@LongLink", type, text.getBytes(UTF_8).length));
        padded(text.getBytes(UTF_8));
    }

    private void padded(byte[] content) {
        out.writeBytes(content);
        out.writeBytes(new byte[-content.length & (BLOCK - 1)]);
    }

    private byte[] header(String name, char type, long size) {
        byte[] header = new byte[BLOCK];
        put(header, 0, name.substring(Math.max(0, name.length() - 90)));
        put(header, 100, "0000644\0" + "0001750\0" + "0001750\0" + "%011o\0%011o\0".formatted(size, time));
        if (dialect == Dialect.GNU_BASE_256) {
            ByteBuffer.wrap(header).putInt(124, 0x80000000).putLong(128, size);
        }
        header[156] = (byte) type;
        put(
                header,
                257,
                switch (dialect) {
                    case V7, SIGNED_CHECKSUM -> "";
                    case USTAR, PAX -> "ustar\0" + "00";
                    case GNU, GNU_BASE_256, GNU_SPARSE -> "ustar  ";
                });
        return sealed(header, dialect);
    }

    /** Gives a header its checksum. */
    public static byte[] sealed(byte[] header, Dialect dialect) {
        put(header, 148, " ".repeat(8));
        int sum = 0;
        for (byte value : header) {
            sum += dialect == Dialect.SIGNED_CHECKSUM ? value : value & 0xFF;
        }
        put(header, 148, "%06o\0 ".formatted(sum & 0x3FFFF));
        return header;
    }

    private static void put(byte[] block, int at, String text) {
        ByteBuffer.wrap(block).put(at, text.getBytes(UTF_8));
    }

    /** A copy that is cut short, overwritten, shifted, nested or surrounded, in several places. */
    public static byte[] mutated(Archive archive, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] bytes = archive.bytes().clone();
        for (Span member : archive.members()) {
            if (random.nextInt(5) == 0) {
                int at = member.start() - BLOCK;
                byte[] header = Arrays.copyOfRange(bytes, at, member.start());
                header[random.nextBoolean() ? random.nextInt(124, 136) : random.nextInt(BLOCK)] =
                        (byte) (random.nextBoolean() ? '0' + random.nextInt(8) : random.nextInt());
                System.arraycopy(random.nextBoolean() ? sealed(header, Dialect.USTAR) : header, 0, bytes, at, BLOCK);
            }
        }
        for (int edits = random.nextInt(4); edits > 0; edits--) {
            int at = random.nextInt(bytes.length + 1);
            byte[] before = Arrays.copyOf(bytes, at);
            byte[] after = Arrays.copyOfRange(bytes, at, bytes.length);
            bytes = switch (random.nextInt(4)) {
                case 0 -> before;
                case 1 -> after;
                case 2 -> Samples.join(before, Samples.mixed(random.nextLong(), random.nextInt(5000)), after);
                default -> tar(Dialect.GNU, 1, List.of(before, after)).bytes();
            };
        }
        return bytes;
    }
}
