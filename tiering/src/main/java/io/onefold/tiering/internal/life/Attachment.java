package io.onefold.tiering.internal.life;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.FormatTooNewException;
import io.onefold.core.Onefold;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Id;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.tiering.internal.cloud.CloudAddress;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which tier a store moves data to. It is kept under a root, so that every node and every command finds the same one.
 *
 * @param turn rises with each change, and is odd while some node checks whether another tier may take this one's place
 */
public record Attachment(CloudAddress address, String site, Id tier, long turn) {
    private static final String ROOT = "tier";
    private static final int VERSION = 1;

    static Optional<Attachment> of(Onefold store) throws IOException {
        return Sessions.retrying(() -> {
            try (Session session = store.session()) {
                return read(session, session.root(ROOT));
            }
        });
    }

    private static Optional<Attachment> read(Session session, Optional<Address> root) throws IOException {
        return root.isEmpty()
                ? Optional.empty()
                : Optional.of(decode(session.read(List.of(root.get())).getFirst()));
    }

    /** No version lets go of its data meanwhile, since the check might have passed it already. */
    boolean isInQuestion() {
        return turn % 2 == 1;
    }

    Attachment inQuestion() {
        return new Attachment(address, site, tier, turn | 1);
    }

    long nextTurn() {
        return (turn | 1) + 1;
    }

    Attachment confirmed() {
        return new Attachment(address, site, tier, nextTurn());
    }

    private static Attachment decode(Block block) throws IOException {
        ByteSource source = new ByteSource(block.bytes());
        if (source.varint() > VERSION) {
            throw new FormatTooNewException("a newer Onefold gave this store its tier: upgrade to use it");
        }
        return new Attachment(
                new CloudAddress(source.text(), source.text(), source.text()),
                source.text(),
                source.id(),
                source.varint());
    }

    /** Saves this, unless the store has something other than {@code expected} by now. */
    boolean replaces(@Nullable Attachment expected, Onefold store) throws IOException {
        ByteSink sink = new ByteSink()
                .varint(VERSION)
                .text(address.bucket())
                .text(address.prefix())
                .text(address.endpoint())
                .text(site)
                .id(tier)
                .varint(turn);
        return Sessions.retrying(() -> {
            try (Session session = store.session()) {
                Optional<Address> root = session.root(ROOT);
                if (!read(session, root).equals(Optional.ofNullable(expected))) {
                    return false;
                }
                Address block = session.write(new Block(List.of(), sink.view().buffer()));
                return session.commit(List.of(new RootChange(ROOT, root.orElse(null), block)));
            }
        });
    }
}
