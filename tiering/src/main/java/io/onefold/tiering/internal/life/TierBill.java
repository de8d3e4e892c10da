package io.onefold.tiering.internal.life;

import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.format.ContainerRow;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Manifest;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.List;

/**
 * What a tier holds, from all its sites together, and what its price list makes of that. Requests are left out.
 *
 * @param metadataBytes the index, the catalog and the recipes, which are in the hot class
 * @param storagePerMonth what keeping it as it is costs
 * @param fullRestore what reading all of it out of the cloud once costs
 */
public record TierBill(
        String url,
        String site,
        Prices prices,
        long containers,
        long damagedContainers,
        long hotBytes,
        long coldBytes,
        long metadataBytes,
        double storagePerMonth,
        double fullRestore) {

    /** It reads the lists of containers, since listing the containers themselves would take a request for each thousand. */
    static TierBill of(OpenTier tier, Attachment attachment) throws IOException {
        Manifest manifest = tier.manifest().read();
        Prices prices = manifest.tariffs().prices();
        Tally hot = new Tally(prices.hot());
        Tally cold = new Tally(prices.cold());
        Tally metadata = new Tally(prices.hot());
        for (String list : manifest.contents().containerLists()) {
            ContainerRow.CODING
                    .readAll(tier.vault().get(list))
                    .forEach(row -> (Ids.isCold(row.id()) ? cold : hot).add(row.sizeBytes()));
        }
        tier.cloud().list(Ids.METADATA, page -> page.forEach(object -> metadata.add(object.sizeBytes())));
        List<Tally> all = List.of(hot, cold, metadata);
        return new TierBill(
                attachment.address().url(),
                attachment.site(),
                prices,
                hot.objects + cold.objects,
                manifest.damaged().size(),
                hot.bytes,
                cold.bytes,
                metadata.bytes,
                all.stream()
                        .mapToDouble(each -> each.tariff.storing((double) each.billedBytes, Prices.DAYS_PER_MONTH))
                        .sum(),
                all.stream()
                        .mapToDouble(each -> each.tariff.reading((double) each.bytes, (double) each.objects)
                                + (double) each.bytes / Prices.GB * prices.egressPerGb())
                        .sum());
    }

    private static final class Tally {
        final Prices.Tariff tariff;
        long objects;
        long bytes;
        long billedBytes;

        Tally(Prices.Tariff tariff) {
            this.tariff = tariff;
        }

        void add(long sizeBytes) {
            objects++;
            bytes += sizeBytes;
            billedBytes += Math.max(sizeBytes, tariff.minimumBytes());
        }
    }
}
