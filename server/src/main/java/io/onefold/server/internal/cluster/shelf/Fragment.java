package io.onefold.server.internal.cluster.shelf;

import static java.util.Objects.requireNonNull;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.rpc.Wire;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A fragment, as a disk names it.
 *
 * @param confirmed whether its pack's writer has said that every copy of the index has the pack's entries. Only then may
 *     others rely on them
 */
public record Fragment(Id pack, int index, Form form, boolean confirmed) {
    static final String PACKS = "fragments";

    private static final Pattern NAME = Pattern.compile("([0-9a-f]{32})\\.([0-9]{1,2})\\.(pack|copy)(\\.new)?");

    static String directory(int firstByte) {
        return PACKS + "/" + HexFormat.of().toHexDigits((byte) firstByte);
    }

    static Optional<Fragment> named(String name) {
        Matcher parts = NAME.matcher(name);
        return !parts.matches()
                ? Optional.empty()
                : Optional.of(new Fragment(
                        requireNonNull(Id.inFileName(parts.group(1), "")),
                        Integer.parseInt(parts.group(2)),
                        parts.group(3).equals("pack") ? Form.CODED : Form.MIRRORED,
                        parts.group(4) == null));
    }

    String path() {
        return directory(pack.firstByte()) + "/" + pack + "." + index + (form == Form.CODED ? ".pack" : ".copy")
                + (confirmed ? "" : ".new");
    }

    public Fragment with(boolean isConfirmed) {
        return new Fragment(pack, index, form, isConfirmed);
    }

    public ByteSink writeTo(ByteSink sink) {
        return Wire.flag(sink.id(pack).u8(index).u8(form.code()), confirmed);
    }

    public static Fragment readFrom(ByteSource source) throws CorruptDataException {
        return new Fragment(source.id(), source.u8(), Form.readFrom(source), Wire.flag(source));
    }
}
