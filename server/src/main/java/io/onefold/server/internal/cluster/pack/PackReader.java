package io.onefold.server.internal.cluster.pack;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.CorruptDataException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.core.internal.storage.Location;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.survey.Survey;
import io.onefold.server.internal.cluster.survey.Surveyor;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Opens packs and keeps their tables. */
public final class PackReader {
    private static final int TAIL_BYTES = 16 << 10;
    private static final int MAX_SUSPECTS = 1024;

    private final Rpc rpc;
    private final Surveyor surveyor;
    private final Codec codec;
    private final Cache<Id, PackContents> tables;
    private final Set<Id> suspects = new ConcurrentSkipListSet<>();
    private final LongAdder damagedReads = new LongAdder();

    public PackReader(Rpc rpc, Surveyor surveyor, Codec codec, long cacheBytes) {
        this.rpc = rpc;
        this.surveyor = surveyor;
        this.codec = codec;
        tables = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cacheBytes)
                .<Id, PackContents>weigher((id, table) -> table.memoryBytes() + TAIL_BYTES)
                .build();
    }

    Rpc rpc() {
        return rpc;
    }

    public Surveyor surveyor() {
        return surveyor;
    }

    /** The pack that a survey has found some of. */
    public RemotePack open(Id pack, Survey survey) {
        return new RemotePack(this, pack, survey);
    }

    /** Null if no site has any of it. This node has then heard of the latest map, and so can look up where its blocks went. */
    @Nullable
    RemotePack open(Id pack) throws IOException {
        Survey survey = surveyor.quick(pack);
        if (!survey.isReadable()) {
            survey = surveyor.certain(pack);
        }
        if (RemotePack.isGone(survey)) {
            return null;
        }
        if (survey.held().isEmpty()) {
            throw new StoreUnavailableException("the nodes that hold pack " + pack + " are down");
        }
        return open(pack, survey);
    }

    /** A pack's table as it is on the disks now. */
    public PackContents tableOf(Id pack, Survey survey) throws IOException {
        return read(open(pack, survey));
    }

    /** The same, or null if too little of the pack is left, or its table is damaged. */
    public @Nullable PackContents tableIfReadable(Id pack, Survey survey) throws IOException {
        try {
            return survey.isReadable() ? tableOf(pack, survey) : null;
        } catch (CorruptDataException e) {
            return null;
        }
    }

    private PackContents read(RemotePack source) throws IOException {
        source.keepTail(TAIL_BYTES);
        return PackContents.read(source, rpc.control().charter().keys(), codec);
    }

    public @Nullable Location locate(Place place) throws IOException {
        PackContents table = tables.getIfPresent(place.pack());
        if (table == null) {
            RemotePack source = open(place.pack());
            if (source == null) {
                return null;
            }
            table = read(source);
            tables.put(place.pack(), table);
        }
        return place.ordinal() >= 0 && place.ordinal() < table.blockCount() ? table.locate(place.ordinal()) : null;
    }

    void suspect(Id pack) {
        if (suspects.size() < MAX_SUSPECTS) {
            suspects.add(pack);
        }
    }

    /** The packs in which reads have had to go round a fragment since the last call. One that had only moved is among them. */
    public List<Id> takeSuspects() {
        List<Id> taken = List.copyOf(suspects);
        taken.forEach(suspects::remove);
        return taken;
    }

    /** How many of those had damage. */
    public LongAdder damagedReads() {
        return damagedReads;
    }
}
