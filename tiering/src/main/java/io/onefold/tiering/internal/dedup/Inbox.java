package io.onefold.tiering.internal.dedup;

import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Shipment;
import io.onefold.tiering.internal.format.UnprocessedPage;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The shipments that wait for a shared batch. One that cannot be read is dropped, and a site that still waits then sends it again. */
record Inbox(OpenTier tier) {
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);

    /** With more, the plan would outgrow the memory of those who read it. */
    private static final int MAX_SHIPMENTS = 10_000;

    List<String> heads() throws IOException {
        List<String> heads = new ArrayList<>();
        tier.cloud()
                .list(
                        Ids.INBOX,
                        page -> page.stream()
                                .map(Cloud.Listed::name)
                                .filter(name -> name.endsWith(Shipment.OFFERED) && Ids.isOfTheInbox(name))
                                .limit(MAX_SHIPMENTS - heads.size())
                                .forEach(heads::add));
        return heads;
    }

    List<Shipment> stillOffered(List<String> heads) throws IOException {
        List<Shipment> shipments = new ArrayList<>();
        for (String head : heads) {
            try {
                shipments.add(Shipment.read(tier.vault(), head));
            } catch (MissingObjectException withdrawn) {
                tier.tell("a site has withdrawn its recipes");
            } catch (CorruptDataException | ForeignFileException e) {
                drop(head, e);
            }
        }
        return shipments;
    }

    /** Reads all their pages, and returns whether any shipment was not whole. A site may also have withdrawn it meanwhile. */
    boolean dropUnreadable(List<Shipment> shipments) throws IOException {
        boolean foundAny = false;
        for (Shipment shipment : shipments) {
            try {
                for (int page = 0; page < shipment.pages(); page++) {
                    UnprocessedPage.read(tier.vault(), Shipment.pageName(shipment.head(), page), offer -> {});
                }
            } catch (MissingObjectException | CorruptDataException | ForeignFileException e) {
                drop(shipment.head(), e);
                foundAny = true;
            }
        }
        return foundAny;
    }

    private void drop(String head, IOException cause) throws IOException {
        LOG.warn("A site's recipes are left out of the batch: {}", cause.getMessage());
        tier.cloud().delete(List.of(head));
        tier.cloud().deleteAll(Shipment.folderOf(head), object -> Ids.isOfTheInbox(object.name()));
    }
}
