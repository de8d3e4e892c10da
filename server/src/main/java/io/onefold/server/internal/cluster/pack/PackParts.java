package io.onefold.server.internal.cluster.pack;

import io.onefold.core.CorruptDataException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.index.ClusterIndex;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.shelf.NodeDisk;
import io.onefold.server.internal.cluster.survey.Survey;
import io.onefold.server.internal.cluster.survey.Surveyor;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;

/** What writing and reading packs takes. */
public record PackParts(
        Courier courier,
        PackReader reader,
        Publisher publisher,
        ClusterIndex index,
        List<NodeDisk> disks,
        PackTools tools) {
    private static final int DRAWS = 64;

    public Rpc rpc() {
        return courier.rpc();
    }

    public Control control() {
        return rpc().control();
    }

    public Surveyor surveyor() {
        return reader.surveyor();
    }

    /** An id for a new pack, if possible in a group that has enough components up for the code, or else for mirrors. */
    Id newId() {
        Layout layout = control().layout();
        Erasure code = control().erasure();
        Id best = courier.ids().get();
        for (int draw = 0;
                draw < DRAWS && !layout.groups().isEmpty() && upIn(layout, best) < code.data() + code.leastMargin();
                draw++) {
            Id other = courier.ids().get();
            best = upIn(layout, other) > upIn(layout, best) ? other : best;
        }
        return best;
    }

    private static long upIn(Layout layout, Id pack) {
        return layout.groupOf(pack).components().stream()
                .filter(each -> layout.isUp(each.site()))
                .count();
    }

    /**
     * Gives the index a confirmed pack's entries again, if so little of it is left that it may have been deleted while its
     * holders were away. That must come before it is made whole, since writers take a confirmed pack to be in every copy of the index.
     */
    public void reindexIfScarce(Id pack, Survey survey) throws IOException {
        if (survey.isConfirmed()
                && survey.isReadable()
                && survey.holders() <= survey.code().parity()) {
            try {
                index.add(pack, reader.tableOf(pack, survey).blocks(), false);
            } catch (CorruptDataException expected) {
                // It cannot be made whole either.
            }
        }
    }

    Keyring keys() {
        return control().charter().keys();
    }

    public SpooledPack create(PackStyle style, Publisher.Purpose purpose) throws IOException {
        NodeDisk roomiest = disks.stream()
                .filter(disk -> !disk.hasFailed())
                .max(Comparator.comparingLong(disk -> disk.device().freeBytes()))
                .orElseThrow(() -> new StoreUnavailableException("all of this node's disks have failed"));
        return new SpooledPack(this, roomiest, style, purpose);
    }
}
