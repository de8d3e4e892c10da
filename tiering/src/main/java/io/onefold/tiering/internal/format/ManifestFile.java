package io.onefold.tiering.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.core.OnefoldException;
import io.onefold.core.WrongKeyException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.cloud.Throttle;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the manifest, and changes it by conditional writes. */
public final class ManifestFile {
    /** Each version keeps the random stamps of the latest writes, so a writer whose answer was lost can tell that it won. */
    private static final int STAMPS = 64;

    private static final int MAX_ATTEMPTS = 100;
    private static final int MAX_PAUSE_MILLIS = 200;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Vault vault;
    private volatile boolean isProven;

    /** It may be asked several times, each time about a later manifest. */
    public interface Change {
        Manifest apply(Manifest now) throws IOException;
    }

    private record Version(Manifest manifest, List<Long> stamps, String tag) {}

    public ManifestFile(Vault vault) {
        this.vault = vault;
    }

    /** What can be read without a key, or empty if there is no tier. */
    public static Optional<Terms> terms(Cloud cloud) throws IOException {
        try {
            return Optional.of(
                    Terms.readFrom(checked(cloud, cloud.get(Ids.MANIFEST).content()), cloud.describe(Ids.MANIFEST)));
        } catch (MissingObjectException e) {
            return Optional.empty();
        }
    }

    private static ByteSource checked(Cloud cloud, Bytes content) throws IOException {
        FileHeader.decode(content, cloud.describe(Ids.MANIFEST));
        return ByteSource.checked(content, cloud.describe(Ids.MANIFEST));
    }

    /** Does nothing if another site was first. */
    public void create(Manifest first) throws IOException {
        Cloud cloud = vault.cloud();
        for (String prefix : List.of(Ids.METADATA, Ids.DATA)) {
            cloud.list(prefix, page -> {
                // A new tier's first collection would take all of it for garbage.
                if (!page.isEmpty() && terms(cloud).isEmpty()) {
                    throw new OnefoldException(cloud.describe(prefix) + " is not empty, but there is no manifest:"
                            + " put that back, or choose another prefix");
                }
            });
        }
        requireConditionalWrites();
        cloud.replace(Ids.MANIFEST, null, encode(first, List.of()));
    }

    /** Throws {@link WrongKeyException} if the vault's keys are not the tier's. */
    public Manifest read() throws IOException {
        return fetch().manifest;
    }

    private Version fetch() throws IOException {
        Cloud.Tagged stored = vault.cloud().get(Ids.MANIFEST);
        ByteSource source = checked(vault.cloud(), stored.content());
        Terms terms = Terms.readFrom(source, vault.cloud().describe(Ids.MANIFEST));
        if (!terms.tier().equals(vault.tier())) {
            throw new ForeignFileException(vault.cloud().describe("") + " now holds another tier");
        }
        ByteSource body;
        try {
            body = vault.unpack(Ids.MANIFEST, source.bytes(source.remaining()));
        } catch (CorruptDataException e) {
            // The checksum has passed, so this is not damage.
            throw new WrongKeyException(
                    "this store and the tier at " + vault.cloud().describe("") + " have different keys,"
                            + " so they cannot share blocks: use another prefix, or a store that 'onefold tier init' made from that tier",
                    false);
        }
        List<Long> stamps = Coding.NUMBER.readAll(body);
        return new Version(Manifest.readFrom(terms, body), stamps, stored.tag());
    }

    /** Returns the manifest that the change made. A change that returns its argument writes nothing. */
    @SuppressWarnings("ReferenceEquality")
    public Manifest update(Change change) throws IOException {
        Version now = fetch();
        // A write that seemed to fail may still land, even after the next attempt has begun.
        Map<Long, Manifest> tried = new HashMap<>();
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            Manifest next = change.apply(now.manifest);
            if (next == now.manifest) {
                return next;
            }
            requireConditionalWrites();
            long stamp = RANDOM.nextLong(Long.MAX_VALUE);
            List<Long> stamps = Stream.concat(Stream.of(stamp), now.stamps.stream())
                    .limit(STAMPS)
                    .toList();
            if (vault.cloud().replace(Ids.MANIFEST, now.tag, encode(next, stamps))) {
                return next;
            }
            Threads.sleep(Duration.ofMillis(RANDOM.nextInt(1 + Math.min(10 * attempt, MAX_PAUSE_MILLIS))));
            now = fetch();
            tried.put(stamp, next);
            Optional<Manifest> landed =
                    now.stamps.stream().map(tried::get).filter(Objects::nonNull).findAny();
            if (landed.isPresent()) {
                return landed.get();
            }
        }
        throw new OnefoldException(
                vault.cloud().describe(Ids.MANIFEST) + " refused " + MAX_ATTEMPTS + " conditional writes in a row");
    }

    private Bytes encode(Manifest manifest, List<Long> stamps) throws IOException {
        ByteSink body = Coding.NUMBER.writeAll(stamps, new ByteSink());
        manifest.writeTo(body);
        return manifest.terms()
                .encode()
                .bytes(vault.pack(Ids.MANIFEST, body.view()))
                .checksum()
                .view();
    }

    /** On an endpoint that ignores the conditions, two jobs could both commit, and one delete what the other needs. */
    private void requireConditionalWrites() throws IOException {
        if (isProven) {
            return;
        }
        Cloud cloud = vault.cloud();
        String probe = Ids.INBOX + "probe-" + Id.random(RANDOM);
        Bytes content = Bytes.of(probe.getBytes(UTF_8));
        cloud.put(probe, content, "", Throttle.NONE);
        boolean ignores =
                cloud.replace(probe, null, content) || cloud.replace(probe, "\"" + Id.random(RANDOM) + "\"", content);
        cloud.delete(List.of(probe));
        if (ignores) {
            throw new OnefoldException(
                    "the endpoint of " + cloud.describe("") + " ignores If-Match or If-None-Match on a PUT,"
                            + " and a tier is not safe without conditional writes");
        }
        isProven = true;
    }
}
