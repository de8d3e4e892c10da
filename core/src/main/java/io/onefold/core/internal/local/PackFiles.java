package io.onefold.core.internal.local;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.fragment.CodedPack;
import io.onefold.core.internal.fragment.PackDraft;
import io.onefold.core.internal.fragment.PackShelf;
import io.onefold.core.internal.index.LocalIndex;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.pack.PackEncoder;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.storage.Location;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes packs to the shelf and into the index, and reads their tables. */
public final class PackFiles {
    private final PackShelf shelf;
    private final Keyring keys;
    private final PackTools tools;
    private final Cache<Id, PackContents> tables;

    PackFiles(PackShelf shelf, Keyring keys, PackTools tools, long cacheBytes) {
        this.shelf = shelf;
        this.keys = keys;
        this.tools = tools;
        tables = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cacheBytes)
                .<Id, PackContents>weigher((id, table) -> table.memoryBytes())
                .build();
    }

    LocalPackWriter create(PackStyle style, LocalIndex index, LocalPackWriter.RoomCheck room) throws IOException {
        PackDraft draft = shelf.create(style == PackStyle.METADATA);
        return new LocalPackWriter(draft, new PackEncoder(tools, keys, style, draft, draft), index, room);
    }

    /** A pack's table as it is on disk now. */
    public PackContents read(Id pack) throws IOException {
        CodedPack source = shelf.open(pack);
        if (source == null) {
            throw new CorruptDataException(shelf.describe(pack) + " is missing");
        }
        return read(source);
    }

    PackContents read(CodedPack source) throws IOException {
        return PackContents.read(source, keys, tools.codec());
    }

    @Nullable
    Location locate(Place place) throws IOException {
        PackContents table = tables.getIfPresent(place.pack());
        if (table == null) {
            CodedPack source = shelf.open(place.pack());
            if (source == null) {
                return null;
            }
            table = read(source);
            tables.put(place.pack(), table);
        }
        return place.ordinal() >= 0 && place.ordinal() < table.blockCount() ? table.locate(place.ordinal()) : null;
    }

    public void remove(List<Id> packs) throws IOException {
        shelf.remove(packs);
        tables.invalidateAll(packs);
    }
}
