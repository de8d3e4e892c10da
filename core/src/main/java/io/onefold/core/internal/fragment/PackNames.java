package io.onefold.core.internal.fragment;

import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.format.Id;
import java.util.HexFormat;

/** A pack's fragment has the same name in every folder: under {@code incoming} while it is written, then under {@code packs}. */
public final class PackNames {
    static final String SUFFIX = ".pack";

    private PackNames() {}

    static String directory(int firstByte) {
        return Folder.PACKS + "/" + HexFormat.of().toHexDigits((byte) firstByte);
    }

    public static String published(Id pack) {
        return directory(pack.firstByte()) + "/" + pack + SUFFIX;
    }

    static String incoming(Id pack) {
        return Folder.INCOMING + "/" + pack + SUFFIX;
    }

    static String mending(Id pack) {
        return Folder.INCOMING + "/" + pack + ".mend";
    }
}
